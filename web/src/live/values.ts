import type { SentRow, Value } from "./messages";

/** server/live/values.go says how values are packed. */
const [separator, mark] = ["\x7f", "\x1b"];

export function unpack(values: SentRow["values"]): Value[] {
  if (typeof values !== "string") return values;
  const parts = values.split(separator);
  return values.includes(mark) ? parts.map(unescaped) : parts;
}

function unescaped(part: string): Value {
  return part === mark ? null : part.replaceAll(`${mark}s`, separator).replaceAll(`${mark}e`, mark);
}
