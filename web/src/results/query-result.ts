import { Chart, isChartView } from "../chart/chart";
import { button, type Child, fill, h, icon } from "../dom";
import { clock, count, counted, duration, plural } from "../format";
import { Feed } from "../grid/feed";
import { Grid } from "../grid/grid";
import { Keyed } from "../grid/keyed";
import { Pausable } from "../grid/pausable";
import { slice } from "../grid/store";
import type { Batch, Header, Param, Row } from "../live/messages";
import { Notices, notice } from "../notice";
import type { ResultHost, Snapshot } from "./host";
import { Rate } from "./rate";
import { Tabs } from "./tabs";

type Tab = "rows" | "changes" | "chart";

const rowsLabels = { list: "Table", feed: "Feed", keyed: "Table", changes: "Changes" };

const outcomes = {
  complete: ["ENDED", ""],
  limit: ["LIMIT REACHED", ""],
  cut: ["CUT SHORT", "warn"],
  stopped: ["STOPPED", ""],
  failed: ["FAILED", "danger"],
  lost: ["LOST", "warn"],
} as const;

export type Outcome = keyof typeof outcomes;

/** Where a query's result stands, and what it can ask for. */
export interface QueryContext {
  cell: ResultHost;
  startedAt: number;
  fromBeginning(): void;
  /** For a pull query: what asks for it again, so that an export can stream all of it. */
  source?: { connection: string; sql: string; statement: number; above: string[]; params: Param[] };
  /** For an aggregate that is not a table: offers the statement that would make it one. */
  makeTable?(): void;
}

/** Rows that are about to come need no explanation, and nor does a short pause. */
const waitingAfterMs = 700;
const quietAfterMs = 5000;

/** A query's rows, with what the user needs to trust them: whether more are coming, and what is left out. */
export class QueryResult {
  readonly element = h("div", "stack");
  readonly #header: Header;
  readonly #startedAt: number;
  readonly #fromBeginning: () => void;
  readonly #cell: ResultHost;
  readonly #store: Pausable;
  readonly #changes = new Pausable(new Feed(true));
  readonly #grids: Record<"rows" | "changes", Grid>;
  readonly #tabs: Tabs<Tab>;
  readonly #form = h("div");
  #tab: Tab = "rows";
  #chart?: Chart;
  #paused = false;
  readonly #rate = new Rate(performance.now());
  readonly #flow = h("span", "meta row end flow");
  readonly #badge = h("span", "badge ok state", h("span", "dot"), "LIVE");
  readonly #notices = new Notices(h("div", "stack"));
  readonly #totals = h("span", "meta");
  #received = 0;
  #skipped = 0;
  #lastRowAt = 0;
  #ending?: { outcome: Outcome; took: string; at: number };

  constructor(header: Header, { cell, startedAt, fromBeginning }: QueryContext) {
    this.#cell = cell;
    this.#header = header;
    this.#startedAt = startedAt;
    this.#fromBeginning = fromBeginning;
    const { view, countsSince } = header;
    const windowStart = windowStartOf(header);
    const isPartial = windowStart && countsSince ? (row: Row) => windowStart(row) < countsSince : undefined;
    const columns = header.columns.filter((column) => !column.hidden);
    this.#store = new Pausable(view === "keyed" ? new Keyed(windowStart) : new Feed(view !== "list"));
    const options = { live: view !== "list", isPartial };
    this.#grids = { rows: new Grid(columns, this.#store, options), changes: new Grid(columns, this.#changes, options) };
    const labels = new Map<Tab, string>([["rows", rowsLabels[view]]]);
    if (view === "keyed") labels.set("changes", "Changes");
    this.#tabs = new Tabs(labels.set("chart", "Chart"), (tab) => this.#choose(tab));

    const since = countsSince ? `Counting since ${clock(countsSince)}` : "";
    const partial = isPartial && h("span", "", " · ", h("span", "warn", "~"), " marks a partial window");
    const foot = h("div", "foot", this.#form, this.#totals, since && h("span", "meta end", since, partial));
    const bar = h("div", "outbar row", this.#tabs.element, ...(view === "list" ? [] : [this.#flow, this.#badge]));
    fill(this.element, bar, this.#tabs.panel, this.#notices.element, foot);
    const wanted = cell.attrs().view;
    this.#show(isChartView(wanted) ? "chart" : wanted === "changes" && view === "keyed" ? "changes" : "rows");
    if (header.whyNotKeyed) this.#notices.show("view", notice("info", { title: header.whyNotKeyed }));
    this.tick();
  }

  add(batch: Batch): void {
    const now = performance.now();
    const rows = batch.rows.length + (batch.skipped ?? 0) + (batch.merged ?? 0);
    const first = this.#received === 0;
    this.#store.apply(batch, now);
    if (this.#header.view === "keyed") this.#changes.apply(batch, now);
    if (!this.#paused) this.#refresh();
    this.#rate.add(rows, now);
    this.#received += rows;
    this.#skipped += batch.skipped ?? 0;
    if (rows > 0) this.#lastRowAt = now;
    if (first) this.tick();
  }

  togglePause(): void {
    if (this.#header.view === "list") return;
    this.#paused = !this.#paused;
    for (const store of [this.#store, this.#changes]) this.#paused ? store.pause() : store.resume();
    this.#refresh();
  }

  snapshot(): Snapshot {
    const columns = this.#header.columns.filter((column) => !column.hidden);
    const { evicted } = this.#store;
    const unfinished = this.#header.view === "list" && !["complete", "limit"].includes(this.#ending?.outcome ?? "");
    const gaps = [
      evicted > 0 && `${counted(evicted, "older row")} evicted`,
      this.#skipped > 0 && `${counted(this.#skipped, "row")} skipped to keep up`,
      unfinished && "not read to its end",
    ].filter(Boolean);
    return {
      columns,
      rows: slice(this.#store).map((row) => row.values.slice(0, columns.length)),
      incomplete: gaps.length > 0 ? `Incomplete: ${gaps.join(", ")}.` : undefined,
      picture: this.#tab === "chart" ? this.#chart?.picture() : undefined,
    };
  }

  /** Releases what the result holds, once it has left the page for good. */
  dispose(): void {
    this.#chart?.dispose();
  }

  end(outcome: Outcome): void {
    this.#ending = { outcome, took: duration(performance.now() - this.#startedAt), at: Date.now() };
    const [word, tone] = outcomes[outcome];
    this.#badge.className = `badge state ${tone}`;
    fill(this.#badge, outcome === "lost" && icon("unplug"), word);
    this.tick();
  }

  /** Brings the counters up to date. They change on a slow clock, so that they can be read. */
  tick(): void {
    const now = performance.now();
    const quiet = this.#received > 0 && now - this.#lastRowAt > quietAfterMs;
    const pace = quiet
      ? `Quiet for ${duration(now - this.#lastRowAt)}`
      : figure(Math.ceil(this.#rate.perSecond(now)), "rows/s");
    fill(this.#flow, !this.#ending && h("span", "", pace), figure(this.#received, "total"));
    fill(this.#totals, ...this.#summary().flatMap((part, i) => [i > 0 && " · ", part]));

    const waiting = this.#header.view !== "list" && !this.#ending && this.#received === 0;
    if (waiting && now - this.#startedAt > waitingAfterMs) this.#notices.show("waiting", this.#waiting());
    else this.#notices.clear("waiting");
  }

  #choose(tab: Tab): void {
    this.#show(tab);
    if (tab === "chart") this.#chart?.chosen();
    else this.#cell.setAttrs({ view: tab === "changes" ? tab : undefined });
  }

  #show(tab: Tab): void {
    this.#tab = tab;
    this.#tabs.select(tab);
    if (tab === "chart") this.#chart ??= new Chart(this.#header, this.#store, this.#cell);
    fill(this.#tabs.panel, tab === "chart" ? this.#chart?.element : this.#grids[tab]);
    fill(this.#form, this.#chart?.form);
    this.#form.hidden = tab !== "chart";
    this.#refresh();
  }

  #refresh(): void {
    (this.#tab === "chart" ? this.#chart : this.#grids[this.#tab])?.refresh();
  }

  #summary(): Child[] {
    const { length, evicted } = this.#store;
    const { view } = this.#header;
    const noun = view === "keyed" ? "key" : "row";
    const ending = this.#ending;
    const unfinished = ending && ending.outcome !== "complete" && ending.outcome !== "limit";
    return [
      figure(length, plural(length, noun)),
      evicted > 0 && h("span", "warn", `${counted(evicted, `older ${noun}`)} evicted`),
      this.#skipped > 0 && h("span", "warn", `${counted(this.#skipped, "row")} skipped to keep up`),
      view === "list" && unfinished && h("span", "warn", "incomplete"),
      view === "list" && (ending?.took ?? "reading"),
      ending && `as of ${clock(ending.at)}`,
    ].filter(Boolean);
  }

  #waiting(): HTMLElement {
    const fromNow = this.#header.from !== "earliest";
    return notice("info", {
      icon: "clock",
      title: "Waiting for rows",
      detail: fromNow
        ? "The query started from now, so it sees only what arrives from here on."
        : "The query started from the beginning, and no record has given a row so far.",
      action: fromNow && button("btn", this.#fromBeginning, icon("rotate-ccw"), "Start from the beginning"),
    });
  }
}

function figure(n: number, unit: string): HTMLElement {
  return h("span", "", h("b", "", count(n)), ` ${unit}`);
}

function windowStartOf({ columns }: Header): ((row: Row) => number) | undefined {
  const position = columns.findIndex(({ name, key }) => key && name === "WINDOWSTART");
  return position < 0 ? undefined : (row) => Number(row.values[position]);
}
