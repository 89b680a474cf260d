import { button, fill, h, icon, isTyping, setText } from "../dom";
import { clock, duration } from "../format";
import type { CellFunnel } from "../funnel/cell-funnel";
import type { Batch, Header } from "../live/messages";
import { Notices, notice } from "../notice";
import type { Subject } from "../plan/subject";
import { zone } from "../zone";
import { copyMenu } from "./copy-menu";
import { Exporter, type QuerySource } from "./exporter";
import { FilterBar } from "./filter-bar";
import type { Fence, ResultHost, Snapshot } from "./host";
import { Tally } from "./tally";
import { Views } from "./views";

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
  cell: Fence & Pick<ResultHost, "fileStem">;
  startedAt: number;
  fromBeginning?(): void;
  /** For a pull query: what asks for it again, so that an export can stream all of it. */
  source?: QuerySource;
  /** For a SELECT: what its Plan tab draws. */
  plan?: Subject;
  /** For a SELECT: what says why it has no rows. */
  funnel?: CellFunnel;
  /** For an aggregate that is not a table: offers the statement that would make it one. */
  makeTable?(): void;
}

/** Rows that are about to come need no explanation. */
const waitingAfterMs = 700;

/** A query's rows, with what the user needs to trust them: whether more are coming, and what is left out. */
export class QueryResult {
  readonly element = h("div", "stack");
  readonly #header: Header;
  readonly #context: QueryContext;
  readonly #views: Views;
  readonly #tally: Tally;
  readonly #filter: FilterBar;
  readonly #filterPlace = h("div", "stack");
  readonly #pause = button("btn ghost small", () => this.togglePause());
  readonly #badge = h("span");
  readonly #since = h("span");
  readonly #notices = new Notices(h("div", "stack"));
  #outcome?: Outcome;

  constructor(header: Header, context: QueryContext) {
    this.#header = header;
    this.#context = context;
    this.#views = new Views(header, context.cell, () => this.tick(), context.plan);
    this.#tally = new Tally(this.#views);
    this.#filter = new FilterBar(this.#views.columns, (filter) => {
      this.#views.setFilter(filter);
      this.tick();
    });
    this.#filterPlace.append(this.#filter.element);
    const { panel } = this.#views.tabs;
    fill(
      this.element,
      this.#bar(),
      this.#filterPlace,
      panel,
      this.#notices.element,
      context.funnel?.element,
      this.#foot(),
    );
    panel.addEventListener("keydown", (event) => this.#filterOnSlash(event));
    // The counters rest once the query has ended, and a grid can change them by itself.
    panel.addEventListener("arranged", () => this.#outcome && this.tick());
    zone.addEventListener("change", this.#zoneChanged);
    if (header.whyNotKeyed) this.#notices.show("view", notice("info", { title: header.whyNotKeyed }));
    this.#paintState();
  }

  add(batch: Batch): void {
    const now = performance.now();
    const first = this.#tally.received === 0;
    this.#views.apply(batch, now);
    this.#tally.add(batch, now);
    this.#context.funnel?.add(batch);
    if (first) this.tick();
  }

  /** Holds a live result still while it goes on collecting, or lets it catch up. */
  togglePause(): void {
    if (!this.#pausable) return;
    this.#views.togglePause();
    this.#paintState();
  }

  /** What the user sees, in its order. Changes have one more column, which marks the deletes. */
  snapshot(): Snapshot {
    const shown = this.#shown();
    const changes = this.#views.kind === "changes" && "These are the table's changes, not its current state.";
    const incomplete = [changes, shown.incomplete].filter(Boolean).join(" ") || undefined;
    return { ...shown, incomplete, picture: this.#views.picture() };
  }

  /** Releases what the result holds, once it has left the page for good. */
  dispose(): void {
    zone.removeEventListener("change", this.#zoneChanged);
    this.#views.dispose();
    this.#context.funnel?.dispose();
  }

  end(outcome: Outcome): void {
    this.#outcome = outcome;
    const took = duration(performance.now() - this.#context.startedAt);
    this.#tally.finish = { whole: outcome === "complete" || outcome === "limit", took, at: Date.now() };
    this.#context.funnel?.end(this.#tally.finish.whole);
    this.#paintState();
  }

  /** Brings the counters up to date. They change on a slow clock, so that they can be read. */
  tick(): void {
    const { view, countsSince } = this.#header;
    this.#tally.paint();
    this.#filter.toggle.hidden = this.#filterPlace.hidden = !this.#views.grid;
    if (countsSince) setText(this.#since, `Counting since ${clock(countsSince)}`);

    const waiting = !this.#context.funnel && view !== "list" && !this.#outcome && this.#tally.received === 0;
    const overdue = performance.now() - this.#context.startedAt > waitingAfterMs;
    if (waiting && overdue) this.#notices.show("waiting", this.#waiting());
    else this.#notices.clear("waiting");
  }

  /** A result that ended while it was paused can still be let go on, to show its last rows. */
  get #pausable(): boolean {
    return this.#views.paused || (this.#header.view !== "list" && !this.#outcome);
  }

  #shown(): Snapshot {
    const { columns, rows } = this.#views.table();
    return { columns, rows, incomplete: this.#tally.incomplete(rows.length) };
  }

  #bar(): HTMLElement {
    const flow = this.#header.view === "list" ? [] : [this.#tally.flow, this.#badge];
    const tools = h("span", "row tools", this.#filter.toggle, this.#pause);
    return h("div", "outbar query-bar row", this.#views.tabs.element, ...flow, tools);
  }

  #foot(): HTMLElement {
    const views = this.#views;
    const { cell, source, makeTable, funnel } = this.#context;
    const exporter = new Exporter({
      fileStem: () => cell.fileStem(),
      shown: () => this.#shown(),
      arranged: () => views.grid?.sorted || views.grid?.matching !== undefined,
      source: this.#header.view === "list" ? source : undefined,
      notices: this.#notices,
    });
    const partial =
      views.marksPartial && h("span", "grid-key", " · ", h("span", "warn", "~"), " marks a partial window");
    const since = this.#header.countsSince !== undefined && h("span", "meta", this.#since, partial);
    const offer = makeTable && button("btn ghost small", makeTable, icon("table-2"), "Make it a table");
    const tools = h("span", "row end tools", offer, funnel?.toggle, copyMenu(views), exporter.button);
    return h("div", "foot query-foot", views.form, this.#tally.totals, since, tools);
  }

  #paintState(): void {
    const { paused } = this.#views;
    const [word, tone] = this.#outcome ? outcomes[this.#outcome] : paused ? ["PAUSED", "warn"] : ["LIVE", "ok"];
    this.#badge.className = `badge state ${tone}`;
    fill(this.#badge, word === "LIVE" && h("span", "dot"), word === "LOST" && icon("unplug"), word);
    fill(this.#pause, icon(paused ? "play" : "pause"), paused ? "Resume" : "Pause");
    if (!this.#pausable && this.#pause === document.activeElement) this.#filter.toggle.focus();
    this.#pause.hidden = !this.#pausable;
    this.tick();
  }

  #filterOnSlash(event: KeyboardEvent): void {
    if (event.key !== "/" || !this.#views.grid || isTyping(event)) return;
    event.preventDefault();
    this.#filter.open();
  }

  readonly #zoneChanged = () => (this.#filter.isOpen ? this.#filter.read() : this.tick());

  #waiting(): HTMLElement {
    const fromNow = (this.#header.from ?? "latest") === "latest";
    const { fromBeginning } = this.#context;
    const start = this.#header.from === "earliest" ? "the beginning" : "the time that you chose";
    return notice("info", {
      icon: "clock",
      title: "Waiting for rows",
      detail: fromNow
        ? "The query started from now, so it sees only what arrives from here on."
        : `The query started from ${start}, and no record has given a row so far.`,
      action: fromNow && fromBeginning && button("btn", fromBeginning, icon("rotate-ccw"), "Start from the beginning"),
    });
  }
}
