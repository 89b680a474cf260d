import { count, roughly } from "../format";
import type { Channel } from "./channel";
import type { Content } from "./content";
import { type Level, wordsFor } from "./limits";
import type { Breach } from "./present";
import { type Standing, silenceOf } from "./standing";
import { timeOfDay } from "./times";

const maxNamed = 3;

/** The worst threshold that a panel is past. */
export interface Alarm {
  level: Level;
  words: string;
}

export function silenceAlarm(
  channel: Channel,
  standing: Standing,
  noDataMs: number | undefined,
  now: number,
): Alarm | undefined {
  const silence = channel.shown ? silenceOf(channel, now) : (standing.ageMs ?? 0);
  const onItsWay = !channel.whole && standing.state === "catchingUp"; // It has yet to reach the newest rows.
  if (!noDataMs || silence < noDataMs || onItsWay) return undefined;
  return { level: "alert", words: `No data for ${roughly(silence)}` };
}

/** calmAt is when the panel was last seen to be within its limits, if it has been. */
export function valueAlarm(
  { breach, limits, lacks, showsRows, windows }: Content,
  calmAt: number | undefined,
  now: number,
): Alarm | undefined {
  const where = showsRows && windows ? " in the last closed window" : ""; // Its first rows are of the open one.
  if (breach)
    return {
      level: breach.limit.level,
      words: wordsOf(breach) + where + (calmAt ? ` since ${timeOfDay(calmAt, now)}` : ""),
    };
  return limits.length > 0 && lacks === "present"
    ? { level: "warn", words: "Not every key can be checked" }
    : undefined;
}

function wordsOf({ limit, field, labels, absent }: Breach): string {
  const more = labels.length > maxNamed ? ` and ${count(labels.length - maxNamed)} more` : "";
  const named = labels.length > 0 ? `${labels.slice(0, maxNamed).join(", ")}${more}` : "";
  const why = [named, absent && "no rows"].filter(Boolean).join(": ");
  return wordsFor(limit, field) + (why && ` (${why})`);
}
