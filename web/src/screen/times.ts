import type { Sample } from "../chart/sample";
import { zone } from "../zone";

/** An instant to the second in the page's zone, with its date unless that is today's. */
export function timeOfDay(epochMs: number, now: number): string {
  const text = zone.format(epochMs)?.slice(0, 19) ?? String(epochMs);
  return text.slice(0, 10) === zone.format(now)?.slice(0, 10) ? text.slice(11) : text;
}

/** Names the window that numbers or bars are of, if they all are of one. */
export function windowName({ rows, windows }: Sample, now: number): string | undefined {
  const [row] = rows;
  if (!row || !windows || rows.some((other) => windows.startOf(other) !== windows.startOf(row))) return undefined;
  const [start, end] = [windows.startOf(row), windows.endOf(row)];
  const bounds = (end > start ? [start, end] : [start]).map((bound) => timeOfDay(bound, now));
  const onTheMinute = bounds.every((bound) => bound.endsWith(":00"));
  const name = `Window ${bounds.map((bound) => (onTheMinute ? bound.slice(0, -":00".length) : bound)).join("–")}`;
  return windows.stateOf(row) ? `${name}, so far` : name;
}
