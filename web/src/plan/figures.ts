import { count } from "../format";
import type { Counts, Progress, Step } from "./plan";

/** A rate is taken over this many readings, so that a slow flow does not flicker. */
const readingsKept = 5;

const lossWords: Record<string, string> = {
  undecodable: "not decoded",
  badTime: "with a bad time",
  nullValue: "with no value",
  filtered: "filtered out",
  nullKey: "with a null key",
  noMatch: "unmatched",
  held: "in open windows",
};

/** The counts, rates and lags of a plan's steps, from the newest readings of its query. Undefined is not reported. */
export class Figures {
  readonly #steps: Step[];
  #readings: { at: number; progress: Progress }[] = [];

  constructor(steps: Step[]) {
    this.#steps = steps;
  }

  get latest(): Progress | undefined {
    return this.#readings.at(-1)?.progress;
  }

  add(progress: Progress, at: number): void {
    const comparable = progress.since === this.latest?.since && !progress.ended;
    this.#readings = [...(comparable ? this.#readings.slice(1 - readingsKept) : []), { at, progress }];
  }

  /** Keeps the counts, but no rate, until readings come again. */
  hold(): void {
    this.#readings = this.#readings.slice(-1);
  }

  taken(step: Step): number | undefined {
    return this.#counts(step)?.taken ?? this.emitted(step);
  }

  emitted(step: Step | undefined, progress = this.latest): number | undefined {
    if (!step) return undefined;
    return this.#counts(step, progress)?.emitted ?? this.emitted(this.#steps[step.inputs?.[0] ?? -1], progress);
  }

  rate(step: Step): number | undefined {
    const [first, last] = [this.#readings[0], this.#readings.at(-1)];
    if (!first || !last || first === last) return undefined;
    const rows = (this.emitted(step) ?? 0) - (this.emitted(step, first.progress) ?? 0);
    return (1000 * rows) / (last.at - first.at);
  }

  /** Such as "37 late", the largest first. */
  losses(step: Step): string[] | undefined {
    const counts = this.#counts(step);
    if (!counts) return this.emitted(step) === undefined ? undefined : [];
    return Object.entries({ ...counts.drops, held: counts.held ?? 0 })
      .filter(([, rows]) => rows > 0)
      .sort(([, a], [, b]) => b - a)
      .map(([reason, rows]) => `${count(rows)} ${lossWords[reason] ?? reason}`);
  }

  /** The records that wait in the topics which the step reads. */
  lag(step: Step): number | undefined {
    const topics = step.kind === "source" ? [step.topic ?? ""] : (step.internalTopics ?? []);
    const lags = topics.map((topic) => this.latest?.lags?.[topic]).filter((lag) => typeof lag === "number");
    return lags.length > 0 && lags.length === topics.length ? lags.reduce((sum, lag) => sum + lag) : undefined;
  }

  #counts(step: Step, progress = this.latest): Counts | undefined {
    return progress?.steps?.[step.name ?? ""];
  }
}
