import { zone } from "../zone";
import type { Seek } from "./wire";

const hourMs = 3_600_000;

/** A time that no calendar has is shown as its number. */
export function timeText(epochMs: string): string {
  return zone.format(Number(epochMs)) ?? epochMs;
}

/** Reads a time as the page shows it, a time of day on the day of `near`, an ISO time with its offset, or epoch milliseconds. */
export function readTime(typed: string, near = Date.now()): number {
  const text = typed.trim();
  const dated = /^\d\d:/.test(text) ? `${zone.format(near)?.slice(0, 10)} ${text}` : text;
  const absolute = /^\d+$/.test(text) ? Number(text) : /T.*(Z|[+-]\d\d:\d\d)$/.test(text) && Date.parse(text);
  const instant = zone.parse(dated) ?? absolute;
  if (Number.isSafeInteger(instant)) return instant as number;
  throw new Error(`"${text}" is not a time in ${zone.name}. Write it as ${zone.format(near)}.`);
}

export function readSeek(by: string, text: string, near?: number): Seek {
  if (by === "Offset") {
    if (/^\d{1,15}$/.test(text)) return { offset: Number(text) };
    throw new Error(`"${text}" is not an offset. Write a whole number.`);
  }
  const time = readTime(text, near);
  const again = time + zone.offset(time) - zone.offset(time + 3 * hourMs); // Once the clocks have gone back.
  const twice = zone.parse(text) === time && zone.format(again) === zone.format(time);
  return { times: twice ? [time, again] : [time], exact: /\.\d{3}|^\d+$/.test(text) };
}
