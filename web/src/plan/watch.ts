import { messageOf } from "../api";
import { clock } from "../format";
import { poll } from "../poll";
import type { Figures } from "./figures";
import { fetchProgress, type Subject } from "./subject";

const everyMs = 1000;
/** A server that counts no steps reports only lags, and pays more to be asked. */
const lagsEveryMs = 10_000;

export interface Watched {
  subject: Subject;
  query: string;
  figures: Figures;
  onShow(): boolean;
  /** The figures have changed. The sentence says what they are, and trouble why they are old. */
  changed(sentence: string, trouble: string): void;
}

/** Feeds a query's progress to its figures, until the query ends or signal aborts. */
export function watch({ subject, query, figures, onShow, changed }: Watched, signal: AbortSignal): void {
  const ended = new AbortController();
  let restUntil = 0;

  async function read(): Promise<string> {
    const progress = await fetchProgress(subject, query);
    if (signal.aborted) return "";
    if (progress) figures.add(progress, performance.now());
    const since = figures.latest?.since;
    if (!progress || progress.ended) {
      ended.abort();
      figures.hold();
      if (!since) return "The query has ended. Rows per step: Not reported.";
      return `The query has ended. Edges show ${progress ? "its rows" : "the last counts that were seen"}.`;
    }
    if (since) return `Edges show rows since ${clock(since)}, and rows per second.`;
    restUntil = performance.now() + lagsEveryMs;
    return "Rows per step: Not reported by this server.";
  }

  async function turn(): Promise<void> {
    let trouble = "";
    const sentence = await read().catch((error) => {
      figures.hold();
      trouble = messageOf(error);
      return "The counts are not up to date.";
    });
    if (!signal.aborted) changed(sentence, trouble);
  }

  figures.hold();
  const due = () => onShow() && performance.now() >= restUntil;
  void turn().then(() =>
    poll(async () => (due() ? turn() : undefined), everyMs, AbortSignal.any([signal, ended.signal])),
  );
}
