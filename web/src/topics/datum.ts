import { type Child, h, icon } from "../dom";
import { timeText } from "./times";
import type { Datum, TopicRecord } from "./wire";

/** A string, which may be cut short, with the colon that makes it a name; or any other scalar; or punctuation. */
const jsonToken = /("(?:[^"\\]|\\.)*"?)(\s*:)?|([^\s"{}[\],]+)|\S/g;

export function isJsonFormat({ format }: Datum): boolean {
  return /JSON|AVRO|PROTOBUF/.test(format);
}

export function windowText({ start, end }: NonNullable<Datum["window"]>): string {
  const [from, to] = [timeText(start), end && timeText(end)];
  return to ? `${from} to ${to.replace(from.slice(0, 11), "")}` : `from ${from}`;
}

/** Null, no bytes and the text "null" all look different. `asked` is the format that it should have had. */
export function spelled(datum: Datum | undefined, asked = ""): Child[] {
  if (!datum) return [h("span", "null", "NULL")];
  if (datum.size === 0) return [h("span", "badge", "Empty"), h("span", "words", "zero bytes")];
  const mark = datum.problem
    ? h("span", "badge warn", icon("triangle-alert"), `Not ${asked}`)
    : datum.format === "HEX" && asked !== "HEX" && h("span", "badge", "Hex");
  if (mark) mark.title = datum.problem ?? "";
  const text = isJsonFormat(datum) ? json(datum.text) : visible(datum.text);
  return [mark, text, datum.partial && "…"];
}

export function spelledValue({ key, value }: TopicRecord, asked?: string): Child[] {
  if (value) return spelled(value, asked);
  const meaning = key ? "null value, deletes this key" : "null value";
  return [h("span", "badge", icon("trash-2"), "Tombstone"), h("span", "words", meaning)];
}

/** Gives control characters their pictures, so that none is blank. */
function visible(text: string): string {
  return text.replace(/[^ -\uffff]/g, (control) => String.fromCharCode(0x2400 + control.charCodeAt(0)));
}

function json(text: string): HTMLElement {
  const element = h("span", "dim");
  for (const [token, quoted, colon, scalar] of text.matchAll(jsonToken)) {
    element.append((quoted && !colon) || scalar ? h("span", "value", token) : token);
  }
  element.normalize();
  return element;
}
