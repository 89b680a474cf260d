// What is said under and in place of the records.
import { button, fill, find, h, setText } from "../dom";
import { count, counted } from "../format";
import { maxRecords, type Pager } from "./pager";
import type { Cut, TopicState } from "./wire";

export interface Standing {
  pager: Pager;
  state: TopicState;
  /** It is held while the list is scrolled down. */
  tail: "off" | "on" | "held";
}

/** How many offsets lie between two cuts, in one partition or in all. */
export function between(low: Cut | undefined, high: Cut | undefined, partition?: number): number {
  if (!low || !high) return 0;
  return high.reduce((sum, end, p) => ((partition ?? p) === p ? sum + Math.max(0, end - (low[p] ?? end)) : sum), 0);
}

/** Offsets are all that is known without reading, and compaction and transactions leave some with no record. */
export function recordsText({ starts, ends, atMost }: TopicState): string {
  return `${atMost ? "up to " : ""}${counted(between(starts, ends), "record")}`;
}

export function paintFoot(root: HTMLElement, standing: Standing): void {
  const { pager, state, tail } = standing;
  const { progress, records, selection } = pager;
  const older = between(state.starts, pager.low, selection.partition);
  const newer = between(pager.high, state.ends, selection.partition);
  const enable = (selector: string, enabled: boolean) => {
    find(root, `.foot ${selector}`).ariaDisabled = enabled ? null : "true"; // Unlike disabled, it keeps the focus.
  };
  enable("[value=Older]", older > 0);
  enable("[value=Newer]", newer > 0);
  enable("[data-action=copy]", records.length > 0);

  const bar = find<HTMLProgressElement>(root, "progress");
  const stop = find(root, "[data-action=stop]");
  if (!progress && stop.matches(":focus")) find(root, ".record-grid").focus();
  bar.hidden = stop.hidden = !progress;
  if (progress) bar.value = progress.scanned / Math.max(1, progress.scanned + progress.left);

  const status = find(root, ".foot [role=status]");
  status.ariaLive = progress || tail !== "off" ? "off" : "polite";
  const newerText = `${state.atMost ? "up to " : ""}${count(newer)} newer`;
  const words = [...summary(standing), tail === "off" && !selection.where && newer > 0 && newerText];
  setText(status, words.filter(Boolean).join(" · "));
  status.title = [status.textContent, pager.tally.cause].join("\n").trim();
}

function summary({ pager, tail }: Standing): (string | false)[] {
  const { progress, tally, records, selection } = pager;
  if (progress && !progress.reached) return [`Looked through ${counted(progress.scanned, "record")} for that time`];
  const shown = `${counted(records.length, "record")} shown${records.length === maxRecords ? ", the most at once" : ""}`;
  return [
    pager.stopped && "Stopped",
    { off: false as const, on: "Tailing", held: "Tail waits until you scroll to the top" }[tail],
    selection.where ? `${count(tally.matched)} of ${counted(tally.scanned, "record")} match` : shown,
    tally.skipped > 0 && `${count(tally.skipped)} could not be read`,
  ];
}

/** It is redrawn only when its sentence changes, so that its button keeps the focus. */
export function paintBlank(root: HTMLElement, standing: Standing, clearFilter: () => void): void {
  const { records, low, busy, error, selection } = standing.pager;
  if (!low && busy) return;
  const blank = find(root, ".record-scroller > .list-blank");
  const sentence = records.length > 0 || error || !low ? "" : whyNone(standing);
  if (blank.dataset.sentence === sentence) return;
  blank.dataset.sentence = sentence;
  fill(
    blank,
    sentence && h("p", "", sentence),
    sentence && selection.where && button("btn", clearFilter, "Clear the filter"),
  );
}

function whyNone({ pager, state, tail }: Standing): string {
  const { where, partition } = pager.selection;
  const unread = between(state.starts, pager.low, partition) + between(pager.high, state.ends, partition);
  if (where) return unread > 0 ? "No record has matched so far." : "No record matches.";
  const hint = tail === "off" ? "Press T to watch for new ones." : "New ones appear here as they arrive.";
  return `This ${partition === undefined ? "topic" : "partition"} has no records. ${hint}`;
}
