import { Chart } from "../chart/chart";
import { viewNamed } from "../chart/spec";
import { fill, h } from "../dom";
import { Feed } from "../grid/feed";
import type { Filter } from "../grid/filter";
import { Grid } from "../grid/grid";
import { Keyed } from "../grid/keyed";
import { Pausable } from "../grid/pausable";
import { listed, type RowStore } from "../grid/store";
import { type Table, tableOf } from "../grid/table";
import type { Batch, Column, Header, Row } from "../live/messages";
import { PlanView } from "../plan/plan-view";
import type { Subject } from "../plan/subject";
import { Tabs } from "../tabs";
import type { Fence, Picture } from "./host";

type Tab = "rows" | "changes" | "chart" | "plan";

const rowsLabels = { list: "Table", feed: "Feed", keyed: "Table", changes: "Changes" };

/** A result's rows and the ways to look at them, of which the fence's `view` names one. */
export class Views {
  readonly tabs: Tabs<Tab>;
  /** Holds the chart's form while the chart is on show. */
  readonly form = h("div");
  /** Without the hidden ones. */
  readonly columns: Column[];
  /** Some windows may have begun before the query did. */
  readonly marksPartial: boolean;
  readonly #header: Header;
  readonly #fence: Fence;
  readonly #rows: Sheet;
  /** Only a keyed result has changes beside its rows. */
  readonly #changes?: Sheet;
  readonly #plan?: PlanView;
  #chart?: Chart;
  #tab: Tab = "rows";
  #paused = false;

  /** chosen is called after the user has picked a tab. */
  constructor(header: Header, fence: Fence, chosen: () => void, plan?: Subject) {
    this.#header = header;
    this.#fence = fence;
    this.columns = header.columns.filter((column) => !column.hidden);
    const { view, countsSince } = header;
    const windowStart = windowStartOf(header);
    const isPartial = windowStart && countsSince ? (row: Row) => windowStart(row) < countsSince : undefined;
    this.marksPartial = isPartial !== undefined;
    const sheet = (rows: RowStore, deletes: boolean): Sheet => {
      const store = new Pausable(rows);
      return { store, deletes, grid: new Grid(this.columns, store, { live: view !== "list", isPartial, deletes }) };
    };
    this.#rows = sheet(view === "keyed" ? new Keyed(windowStart) : new Feed(view !== "list"), view === "changes");
    if (view === "keyed") this.#changes = sheet(new Feed(true), true);

    const labels = new Map<Tab, string>([["rows", rowsLabels[view]]]);
    if (this.#changes) labels.set("changes", "Changes");
    labels.set("chart", "Chart");
    this.#plan = plan && new PlanView(plan);
    if (plan) labels.set("plan", "Plan");
    this.tabs = new Tabs(labels, (tab) => {
      this.#choose(tab);
      chosen();
    });
    const wanted = fence.attrs().view?.toLowerCase();
    this.#show(viewNamed(wanted) ? "chart" : wanted === "changes" && this.#changes ? "changes" : "rows");
  }

  /** What the rows on show are. */
  get kind(): Header["view"] {
    return this.#sheet.deletes ? "changes" : this.#header.view;
  }

  get store(): RowStore {
    return this.#sheet.store;
  }

  /** The grid on show, unless the chart or the plan is. */
  get grid(): Grid | undefined {
    return this.#tab === "chart" || this.#tab === "plan" ? undefined : this.#sheet.grid;
  }

  get paused(): boolean {
    return this.#paused;
  }

  /** The rows on show. A chart draws them all, whatever the grid's filter. */
  table(): Table {
    return this.grid?.table() ?? tableOf(this.columns, listed(this.store), this.#sheet.deletes);
  }

  picture(): Picture | undefined {
    return this.#tab === "chart" ? this.#chart?.picture() : undefined;
  }

  apply(batch: Batch, now: number): void {
    for (const { store } of this.#sheets) store.apply(batch, now);
    if (!this.#paused) this.#refresh(batch.rows.length);
  }

  togglePause(): void {
    this.#paused = !this.#paused;
    for (const { store } of this.#sheets) this.#paused ? store.pause() : store.resume();
    this.#refresh();
  }

  setFilter(filter: Filter | undefined): void {
    for (const { grid } of this.#sheets) grid.setFilter(filter);
  }

  dispose(): void {
    this.#chart?.dispose();
  }

  get #sheet(): Sheet {
    return (this.#tab === "changes" && this.#changes) || this.#rows;
  }

  get #sheets(): Sheet[] {
    return this.#changes ? [this.#rows, this.#changes] : [this.#rows];
  }

  #choose(tab: Tab): void {
    this.#show(tab);
    if (tab === "chart") this.#chart?.chosen();
    else if (tab !== "plan") this.#fence.setAttrs({ view: tab === "changes" ? tab : undefined });
  }

  #show(tab: Tab): void {
    this.#tab = tab;
    this.tabs.select(tab);
    this.tabs.panel.dataset.showing = tab;
    if (tab === "chart") this.#chart ??= new Chart(this.#header, this.#rows.store, this.#fence);
    this.grid?.refresh();
    fill(this.tabs.panel, tab === "plan" ? this.#plan : (this.grid ?? this.#chart?.element));
    fill(this.form, this.#chart?.form);
    this.form.hidden = tab !== "chart";
    if (tab === "chart") this.#chart?.refresh();
  }

  #refresh(changes = 0): void {
    if (this.#tab === "chart") this.#chart?.refresh();
    else this.grid?.refresh(changes);
  }
}

interface Sheet {
  store: Pausable;
  grid: Grid;
  /** Its rows are changes, so some may be deletes. */
  deletes: boolean;
}

function windowStartOf({ columns }: Header): ((row: Row) => number) | undefined {
  const position = columns.findIndex(({ name, key }) => key && name === "WINDOWSTART");
  return position < 0 ? undefined : (row) => Number(row.values[position]);
}
