import { button, h, icon, setText } from "../dom";
import { counted } from "../format";
import type { Column } from "../live/messages";
import { zone } from "../zone";
import { Arrangement } from "./arrangement";
import { copy } from "./copy";
import { showDetail } from "./detail";
import type { Filter } from "./filter";
import { Head } from "./head";
import { bindInput } from "./input";
import type { RowTraits } from "./row-view";
import { headings, type Place, Selection } from "./selection";
import type { RowStore } from "./store";
import { type Table, tableOf } from "./table";
import { Viewport, visibleRows } from "./viewport";

/** How long a changed row is marked. */
const freshMs = 1000;

/** After arranging rows, the grid waits this many times as long before it does so again. The rest is for taking rows in. */
const restFactor = 8;

/** More changes than there are rows in view cannot be read as they come, so the grid then leaves out frames for this long. */
const floodRestMs = 40;

let grids = 0;

export interface GridOptions extends RowTraits {
  /** Rows keep coming: changes are marked, and widths depend on types alone so that they never move. */
  live: boolean;
  /** A row may be a delete, so what leaves the grid needs a column that says so. */
  deletes?: boolean;
}

/**
 * A RowStore's rows, to sort, filter, select and copy. They are painted at most once a frame.
 * While the user has scrolled down or selected something, they keep their places.
 * It dispatches "arranged" when it has filtered and sorted them anew.
 */
export class Grid extends HTMLElement {
  readonly #columns: Column[];
  readonly #store: RowStore;
  readonly #options: GridOptions;
  readonly #arrangement: Arrangement;
  readonly #selection = new Selection();
  readonly #viewport: Viewport;
  readonly #head: Head;
  readonly #idPrefix = `grid-${++grids}`;
  readonly #newerLabel = h("span");
  readonly #newer = button("btn small grid-newer", () => this.#catchUp(), icon("arrow-up"), this.#newerLabel);
  #stale = true;
  #restUntil = 0;
  /** How many changes have come since the last paint, and when a flood of them is next painted. */
  #flood = { changes: 0, restUntil: 0 };
  #frame = 0;
  #fading = 0;

  constructor(columns: Column[], store: RowStore, options: GridOptions) {
    super();
    this.#columns = columns;
    this.#store = store;
    this.#options = options;
    this.#arrangement = new Arrangement(columns, store);
    this.#viewport = new Viewport(columns, options);
    const { table, element } = this.#viewport;
    this.#head = new Head(table, columns, (column) => this.#sortBy(column));
    table.prepend(this.#head.element);
    Object.assign(table, { role: "grid", ariaLabel: "Rows", ariaMultiSelectable: "true", ariaReadOnly: "true" });
    table.tabIndex = 0;
    element.addEventListener("scroll", () => {
      this.#flood.restUntil = 0;
      this.#schedule();
    });
    this.#bindInput();
    this.append(element, this.#newer);
  }

  connectedCallback(): void {
    zone.addEventListener("change", this.#respell);
    this.#respell();
  }

  disconnectedCallback(): void {
    zone.removeEventListener("change", this.#respell);
    this.#selection.clear();
  }

  /** How many rows pass the filter, if there is one. */
  get matching(): number | undefined {
    return this.#arrangement.filter && this.#arrangement.matching;
  }

  get sorted(): boolean {
    return this.#arrangement.sort !== undefined;
  }

  /** Call it after the store has changed. */
  refresh(changes = 0): void {
    this.#stale = true;
    this.#flood.changes += changes;
    this.#schedule();
  }

  setFilter(filter: Filter | undefined): void {
    this.#arrangement.filter = filter;
    this.#startOver();
  }

  /** Every row that passes the filter, in the grid's order. */
  table(): Table {
    return tableOf(this.#columns, this.#arrangement.latest(), this.#options.deletes);
  }

  /** The selected values, if any are. */
  selected(): Table | undefined {
    if (this.#selection.empty) return undefined;
    const { first, last } = this.#selection;
    const rows = this.#arrangement.rows.slice(Math.max(0, first.row), last.row + 1);
    const across = <Item>(all: Item[]) => all.slice(first.column, last.column + 1);
    const values = rows.map((row) => ({ ...row, values: across(row.values) }));
    const named = first.row === headings;
    return { ...tableOf(across(this.#columns), values, named && this.#options.deletes), unnamed: !named };
  }

  #bindInput(): void {
    bindInput(this.#viewport.table, {
      selection: this.#selection,
      extent: () => ({
        last: { row: this.#arrangement.rows.length - 1, column: this.#columns.length - 1 },
        top: this.#viewport.top,
        page: visibleRows,
      }),
      selected: (reveal) => {
        const { row, column } = this.#selection.cursor;
        if (reveal) this.#viewport.reveal(row, this.#head.cells[column] as HTMLElement);
        this.#paint();
        if (reveal) this.querySelector(".cursor")?.scrollIntoView({ block: "nearest" });
      },
      sortBy: (column) => this.#sortBy(column),
      widen: (column, by) => this.#head.widen(column, by),
      open: (place) => this.#open(place),
      copy: () => copy(this.selected() ?? this.table(), "tsv"),
    });
  }

  /** Goes from ascending to descending to the order in which the rows came. */
  #sortBy(position: number): void {
    const { sort } = this.#arrangement;
    const again = sort?.position === position;
    this.#arrangement.sort = again && sort.descending ? undefined : { position, descending: again };
    this.#selection.moveTo({ row: headings, column: position });
    this.#head.paint(this.#arrangement.sort);
    this.#startOver();
  }

  #open({ row: position, column }: Place): void {
    const row = this.#arrangement.rows[position];
    if (!row) return;
    const link = this.#options.linkAt?.(row, column);
    if (link) link.follow();
    else showDetail(this.#columns[column] as Column, row.values[column] ?? null);
  }

  /** A table in the order that its keys came has nothing new at its top, so it stays where it is. */
  #catchUp(): void {
    this.#viewport.table.focus({ preventScroll: true });
    this.#startOver(this.sorted || this.#store.newestFirst);
  }

  #startOver(fromTop = true): void {
    this.#selection.clear();
    if (fromTop) this.#viewport.element.scrollTop = 0;
    this.#arrange(false);
    this.#paint();
  }

  /** Times are spelled in the page's zone, which may have changed. */
  readonly #respell = () => {
    this.#head.paint(this.#arrangement.sort);
    this.#viewport.forget();
    this.#paint();
  };

  #schedule(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (performance.now() < this.#flood.restUntil) this.#schedule();
      else this.#paint();
    });
  }

  #arrange(hold: boolean): void {
    const began = performance.now();
    this.#arrangement.update(hold);
    const ended = performance.now();
    this.#restUntil = ended + restFactor * (ended - began);
    this.#stale = false;
    this.dispatchEvent(new Event("arranged", { bubbles: true }));
  }

  #paint(): void {
    if (!this.isConnected) return;
    const now = performance.now();
    this.#flood = { changes: 0, restUntil: this.#flood.changes > visibleRows ? now + floodRestMs : 0 };
    const hold = this.#viewport.top > 0 || !this.#selection.empty;
    if (this.#arrangement.behind && !hold) this.#arrange(false);
    else if (this.#stale && now >= this.#restUntil) this.#arrange(hold);
    else if (this.#stale) this.#schedule();

    const { rows, behind } = this.#arrangement;
    if (!this.#options.live) this.#head.fitOnce(rows);
    clearTimeout(this.#fading);
    if (this.#viewport.paint(rows, this.#options.live ? now - freshMs : Infinity)) {
      this.#fading = window.setTimeout(() => this.#schedule(), freshMs / 5);
    }
    this.#paintSelection();
    this.#newer.hidden = !behind;
    setText(this.#newerLabel, behind?.added ? counted(behind.added, "new row") : "Show changes");
  }

  /** The table keeps the focus and names the cell under the cursor, so a row that leaves the page cannot take it away. */
  #paintSelection(): void {
    const selection = this.#selection;
    const { table } = this.#viewport;
    table.removeAttribute("aria-activedescendant");
    for (const [row, cells] of [[headings, this.#head.cells] as const, ...this.#viewport.painted()]) {
      for (const [column, cell] of cells.entries()) {
        const selected = !selection.empty && selection.covers(row, column);
        if (selected || cell.ariaSelected) cell.ariaSelected = selected ? "true" : null;
        const isCursor = row === selection.cursor.row && column === selection.cursor.column;
        if (cell.classList.contains("cursor")) cell.removeAttribute("id");
        if (!cell.classList.toggle("cursor", isCursor)) continue;
        cell.id = `${this.#idPrefix}-${row}-${column}`;
        table.setAttribute("aria-activedescendant", cell.id);
      }
    }
  }
}

customElements.define("ksql-grid", Grid);
