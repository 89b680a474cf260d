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
