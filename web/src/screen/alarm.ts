import { count, roughly } from "../format";
import type { Channel } from "./channel";
import type { Breach } from "./content";
import { type Level, wordsFor } from "./limits";
import { type Standing, silenceOf } from "./standing";

const maxNamed = 3;

/** The worst threshold that a panel is past. */
export interface Alarm {
  level: Level;
  words: string;
  /** It is a limit on the values, and not on their silence. */
  ofValue?: boolean;
}

export function alarmOf(
  channel: Channel,
  standing: Standing,
  breach: Breach | undefined,
  noDataMs: number | undefined,
  now: number,
): Alarm | undefined {
  const silence = channel.shown ? silenceOf(channel, now) : (standing.ageMs ?? 0);
  const onItsWay = !channel.whole && standing.state === "catchingUp"; // It has yet to reach the newest rows.
  if (noDataMs && silence >= noDataMs && !onItsWay) return { level: "alert", words: `No data for ${roughly(silence)}` };
  if (!breach) return undefined;
  const { limit, field, labels } = breach;
  const more = labels.length > maxNamed ? ` and ${count(labels.length - maxNamed)} more` : "";
  const named = labels.length > 0 ? ` (${labels.slice(0, maxNamed).join(", ")}${more})` : "";
  return { level: limit.level, words: wordsFor(limit, field) + named, ofValue: true };
}
