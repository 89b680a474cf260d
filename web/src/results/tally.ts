import { type Child, fill, h } from "../dom";
import { clock, count, counted, duration, plural } from "../format";
import type { Batch } from "../live/messages";
import type { Health } from "../shell/health";
import { Rate } from "./rate";
import type { Views } from "./views";

const nouns = { list: "row", feed: "row", keyed: "key", changes: "change" };

/** A short gap between rows needs no explanation. */
const quietAfterMs = 5000;

/** How a query ended. */
export interface Finish {
  /** Every row that it had to give has come. */
  whole: boolean;
  took: string;
  at: number;
}

/** Counts a query's rows, and says what has become of them. */
export class Tally {
  /** How fast rows come, and how many have. */
  readonly flow = h("span", "meta row flow");
  /** How many are on show, and how many are not. */
  readonly totals = h("span", "meta totals");
  received = 0;
  finish?: Finish;
  readonly #views: Views;
  readonly #rate = new Rate(performance.now());
  #skipped = 0;
  #merged = 0;
  #evicted = 0;
  #sincePause = 0;
  #lastRowAt = 0;

  constructor(views: Views) {
    this.#views = views;
  }

  add({ rows, skipped = 0, merged = 0, evicted = 0 }: Batch, now: number): void {
    const all = rows.length + skipped + merged;
    this.#rate.add(all, now);
    this.received += all;
    this.#skipped += skipped;
    this.#merged += merged;
    this.#evicted += evicted;
    if (this.#views.paused) this.#sincePause += all;
    if (all > 0) this.#lastRowAt = now;
  }

  paint(): void {
    const { paused } = this.#views;
    if (!paused) this.#sincePause = 0;
    const pace = !this.finish && this.#pace(performance.now());
    fill(this.flow, paused && figure(this.#sincePause, "waiting"), pace, figure(this.received, "total"));
    fill(this.totals, ...this.#summary().flatMap((part, i) => [i > 0 && " · ", part]));
  }

  /** A sentence on all that so many rows on show leave out, if they leave out anything. */
  incomplete(shown: number): string | undefined {
    const { store, kind, paused } = this.#views;
    const gaps = [
      ...this.#losses(),
      shown < store.length && `${counted(store.length - shown, nouns[kind])} filtered out`,
      paused && this.#sincePause > 0 && `${counted(this.#sincePause, "row")} waiting since the pause`,
      kind === "list" && !this.finish?.whole && "the query was not read to its end",
    ].filter(Boolean);
    return gaps.length > 0 ? `Incomplete: ${gaps.join(", ")}.` : undefined;
  }

  #pace(now: number): HTMLElement {
    const quietMs = this.received > 0 ? now - this.#lastRowAt : 0;
    if (quietMs > quietAfterMs) return silence(quietMs);
    return figure(Math.ceil(this.#rate.perSecond(now)), "rows/s");
  }

  #summary(): Child[] {
    const { store, kind, grid } = this.#views;
    const { finish } = this;
    const losses = this.#losses();
    const size = plural(store.length, nouns[kind]);
    const matching = grid?.matching;
    // Beside a chart's form there is room only for what is missing.
    if (!grid)
      return losses.map(warning).concat(kind === "list" && finish?.whole === false ? warning("incomplete") : []);
    return [
      matching === undefined ? figure(store.length, size) : figure(matching, `of ${count(store.length)} ${size}`),
      kind === "keyed" ? "updated in place" : kind !== "list" && !grid.sorted && "newest first",
      ...losses.map(warning),
      kind === "list" && finish?.whole === false && warning("incomplete"),
      kind === "list" && (finish?.took ?? "reading"),
      finish && `as of ${clock(finish.at)}`,
    ].filter(Boolean);
  }

  /** A merge loses a change, and nothing of the table. */
  #losses(): string[] {
    const { store, kind } = this.#views;
    const evicted = store.evicted + this.#evicted;
    return [
      evicted > 0 && `${counted(evicted, `older ${nouns[kind]}`)} evicted`,
      this.#skipped > 0 && `${counted(this.#skipped, "row")} skipped to keep up`,
      this.#merged > 0 && kind === "changes" && `${counted(this.#merged, "update")} merged into later ones`,
    ].filter((loss) => loss !== false);
  }
}

/** PRINT cannot say that its source is away, and nor can a query on ksqlDB. The connection's health check does. */
function silence(ms: number): HTMLElement {
  const state = document.querySelector<Health>("ksql-health")?.status.state;
  if (state !== "unhealthy" && state !== "unreachable") return h("span", "", `Quiet for ${duration(ms)}`);
  return warning(`No rows for ${duration(ms)}: the connection is ${state}`);
}

function figure(n: number, unit: string): HTMLElement {
  return h("span", "", h("b", "", count(n)), ` ${unit}`);
}

function warning(text: string): HTMLElement {
  return h("span", "warn", text);
}
