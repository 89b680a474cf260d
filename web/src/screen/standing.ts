// How far a panel can be trusted at a moment, in a word for its badge and in sentences for its foot.
import { isWindowed } from "../chart/windows";
import { counted, roughly } from "../format";
import type { IconName } from "../icons";
import type { Outage } from "../watch/link";
import type { Query } from "../watch/messages";
import type { Channel, Gap } from "./channel";
import { timeOfDay } from "./times";

/** A shorter silence is only the pause between two rows. */
const quietMs = 30_000;
/** Messages that take this much longer than they can are piling up. */
const lateMs = 5000;
/** For so long a panel's foot tells of a gap. A chart or a feed goes on marking it. */
const recentMs = 15 * 60_000;

export type State = "connecting" | "catchingUp" | "live" | "quiet" | "behind" | "reconnecting" | "ended" | "failed";

/** Each state has a word and a shape, as well as a colour. */
export const states: Record<State, { word: string; sign?: IconName; tone: string }> = {
  connecting: { word: "Connecting", sign: "loader-circle", tone: "" },
  catchingUp: { word: "Catching up", sign: "history", tone: "warn" },
  live: { word: "Live", tone: "ok" },
  quiet: { word: "Quiet", sign: "circle-dashed", tone: "" },
  behind: { word: "Behind", sign: "hourglass", tone: "warn" },
  reconnecting: { word: "Reconnecting", sign: "unplug", tone: "warn" },
  ended: { word: "Ended", sign: "check", tone: "" },
  failed: { word: "Failed", sign: "circle-x", tone: "danger" },
};

export interface Standing {
  state: State;
  /** How old the data is, or for how long it has been behind or cut off. */
  ageMs?: number;
  /** The values on show were right once. */
  old?: boolean;
  sentence?: string;
}

export interface Surroundings {
  now: number;
  /** How late the workbench's messages come. */
  delay: number;
  outage?: Outage;
}

export function standingOf(query: Query, channel: Channel, around: Surroundings): Standing {
  if (query.error) return { state: "failed" };
  return troubleOf(channel, around) ?? delayOf(query, channel, around) ?? paceOf(query, channel, around.now);
}

function troubleOf({ status, lostAt, whole }: Channel, { now, outage }: Surroundings): Standing | undefined {
  const since = lostAt ?? outage?.since ?? status.lostAt;
  const stale = { old: lostAt !== undefined, ageMs: since === undefined ? undefined : now - since };
  const from = lostAt !== undefined && (whole ? `As of ${timeOfDay(lostAt, now)}.` : "It had not caught up.");
  const retryAt = outage?.retryAt ?? status.retryAt;
  const retry =
    retryAt && (retryAt > now ? `Next attempt in ${Math.ceil((retryAt - now) / 1000)} s.` : "Trying again.");
  const say = (...parts: (string | false | 0 | undefined)[]) => parts.filter(Boolean).join(" ");
  if (outage) return { state: "reconnecting", ...stale, sentence: say(from, retry) };
  switch (status.phase) {
    case "lost":
      return { state: "reconnecting", ...stale, sentence: say(from, status.message, retry) };
    case "failed":
      return { state: "failed", ...stale, sentence: say(from, retry) };
    case "catching-up":
      return { state: "catchingUp", ...stale, sentence: say(from, from ? "Reading again." : "Reading older records.") };
    case "connecting":
      return { state: from ? "reconnecting" : "connecting", ...stale, sentence: say(from) };
    default:
      return from ? { state: "catchingUp", ...stale, sentence: say(from, "Reading again.") } : undefined;
  }
}

function delayOf({ refreshMs }: Query, channel: Channel, { now, delay }: Surroundings): Standing | undefined {
  const { behind, answeredAt = now } = channel.status;
  if (behind) return { state: "behind", ageMs: behind.ms ?? silenceOf(channel, now), sentence: `${behind.cause}.` };
  if (delay > lateMs) return { state: "behind", ageMs: delay, sentence: "This display does not keep up." };
  if (!refreshMs || now - answeredAt < refreshMs + 2 * lateMs) return undefined;
  return { state: "behind", ageMs: now - answeredAt, sentence: "The query is slow to answer." };
}

function paceOf({ refreshMs = 0 }: Query, channel: Channel, now: number): Standing {
  const { status, lastAt, shown, earlier } = channel;
  const ageMs = silenceOf(channel, now);
  if (status.phase === "ended") return { state: "ended", ageMs, sentence: "It has reached its LIMIT." };
  const hasHadRows = lastAt > 0 && (Boolean(shown?.lastAt) || earlier.size > 0 || Boolean(shown?.size));
  if (hasHadRows && ageMs < quietMs + refreshMs) return { state: "live", ageMs };
  const what = shown?.start.header.view === "feed" ? "rows" : "change";
  // Where rows tell no time, they may be far older than the query.
  const since = `${lastAt === 0 && shown?.size ? "at least " : ""}${timeOfDay(now - ageMs, now)}`;
  return { state: "quiet", ageMs, sentence: `Connected. No ${what} since ${since}.` };
}

/** For how long the result is known not to have changed. A query that is opened again does not start that anew. */
export function silenceOf({ lastAt, firstSince }: Channel, now: number): number {
  return Math.max(0, now - (lastAt || (firstSince ?? now)));
}

/** What the values leave out, whatever the panel's state. */
export function caveatsOf(channel: Channel, now: number): string[] {
  const { shown, gaps, status } = channel;
  const skipped = shown?.skipped ?? 0;
  return [
    sinceWhen(channel, now),
    aboutGap(gaps.at(-1), now),
    skipped > 0 && `${counted(skipped, "row")} skipped to keep up.`,
    shown?.start.header.whyNotKeyed,
    ...(status.notices ?? []).map(({ message, count }) =>
      count ? `${counted(count, "record")} skipped. Last: ${message.replace(/^Skipped /, "")}` : message,
    ),
  ].filter((caveat): caveat is string => Boolean(caveat));
}

function sinceWhen({ shown, earlier }: Channel, now: number): string | undefined {
  const { header, since = now } = shown?.start ?? {};
  const fromNow = header?.from === "latest";
  // From a time, each whole window is exact, and the one that is not says so.
  if (header?.countsSince && (fromNow || !isWindowed(header)))
    return `Counting since ${timeOfDay(header.countsSince, now)}.`;
  return fromNow && earlier.size === 0 ? `Since ${timeOfDay(since, now)}.` : undefined;
}

function aboutGap(gap: Gap | undefined, now: number): string | undefined {
  if (!gap || now - gap.to > recentMs) return undefined;
  const from = timeOfDay(gap.from, now);
  return gap.filled
    ? `Caught up after a gap of ${roughly(gap.to - gap.from)} at ${from}.`
    : `Gap from ${from} to ${timeOfDay(gap.to, now)}.`;
}
