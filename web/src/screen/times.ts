import type { Sample } from "../chart/sample";
import { zone } from "../zone";

/** An instant to the second in the page's zone, with its date unless that is today's. */
export function timeOfDay(epochMs: number, now: number): string {
  const text = zone.format(epochMs)?.slice(0, 19) ?? String(epochMs);
  return text.slice(0, 10) === zone.format(now)?.slice(0, 10) ? text.slice(11) : text;
}

/** As timeOfDay, without seconds that are zero. */
export function roundTime(epochMs: number, now: number): string {
  return timeOfDay(epochMs, now).replace(/(?<=:\d\d):00$/, "");
}

/** Names the window that a number or a bar is of, if all keys have the same ones. */
export function newestWindow({ rows, windows }: Sample, now: number): string | undefined {
  if (!windows?.regular) return undefined;
  const newest = rows.reduce((a, b) => (windows.startOf(b) > windows.startOf(a) ? b : a));
  const [start, end] = [windows.startOf(newest), windows.endOf(newest)];
  const name = end > start ? `${roundTime(start, now)} to ${roundTime(end, now)}` : `From ${roundTime(start, now)}`;
  return windows.stateOf(newest) ? `${name}, so far` : name;
}
