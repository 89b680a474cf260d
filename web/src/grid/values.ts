// How a value reads on the screen.
import type { Column } from "../live/messages";
import { zone } from "../zone";
import { instantOf, isTime } from "./times";

/** A value in full, as its cell shows it: a time is in the page's zone, and anything else is as the server sent it. */
export function shown(column: Column, value: string): string {
  return (isTime(column) && wallClock(instantOf(column, value))) || value;
}

/** The start of a text, on one line. */
export function preview(text: string, length: number): string {
  return cut(text, length).replace(/\r?\n|\r/g, "↵");
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, wholeCharacters(text, length))}…` : text;
}

/** Splits a text into parts of about one length, as they are asked for. */
export function* parts(text: string, length: number): Generator<string> {
  for (let from = 0, to = 0; from < text.length; from = to) {
    to = wholeCharacters(text, from + length);
    yield text.slice(from, to);
  }
}

/** Moves an offset back if it would split a surrogate pair. */
function wholeCharacters(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

/** Asking the zone is slow, and a stream's neighbouring rows mostly share their second. */
let last = { second: Number.NaN, zone: "", text: undefined as string | undefined };

function wallClock(instant: number): string | undefined {
  const second = Math.floor(instant / 1000) * 1000;
  if (second !== last.second || zone.name !== last.zone) {
    last = { second, zone: zone.name, text: zone.format(second)?.slice(0, -".000".length) };
  }
  return last.text && instant > second ? `${last.text}.${String(instant - second).padStart(3, "0")}` : last.text;
}
