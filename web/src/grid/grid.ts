import { button, h, icon, setText } from "../dom";
import { counted } from "../format";
import type { Column, Row } from "../live/messages";
import { boundOf, isNumeric, widthOf } from "./columns";
import { type Link, RowView } from "./row-view";
import { type RowList, type RowStore, type StoredRow, slice } from "./store";

/** In pixels, as in the style sheet. */
const rowHeight = 28;
const headHeight = 42;
const gutterWidth = 44;

const visibleRows = 10;
const spareRows = 4;
const freshMs = 300;

export interface GridOptions {
  /** Rows keep coming: changes are marked, and widths depend on types alone so that they never move. */
  live: boolean;
  isPartial?: (row: Row) => boolean;
  linkAt?: (row: Row, column: number) => Link | undefined;
}

/** A virtual table over a RowStore: only the rows in view exist, and they are painted at most once a frame. */
export class Grid extends HTMLElement {
  readonly #columns: Column[];
  readonly #store: RowStore;
  readonly #options: GridOptions;
  readonly #body = h("tbody");
  readonly #table = h("table", "grid");
  readonly #above = h("div");
  readonly #below = h("div");
  readonly #scroller = h("div", "grid-scroller", this.#above, this.#table, this.#below);
  readonly #newerCount = h("span");
  readonly #newer = button("btn small grid-newer", () => this.#showNewest(), icon("arrow-up"), this.#newerCount);
  #views = new Map<StoredRow, RowView>();
  /** While the user is scrolled away from the newest rows, the view holds still on these. */
  #held?: { rows: StoredRow[]; added: number };
  #sized = false;
  #frame = 0;

  constructor(columns: Column[], store: RowStore, options: GridOptions) {
    super();
    this.#columns = columns;
    this.#store = store;
    this.#options = options;
    this.#table.append(h("thead", "", headRow(columns)), this.#body);
    this.#size();
    this.#scroller.style.maxHeight = `${headHeight + visibleRows * rowHeight}px`;
    this.#scroller.tabIndex = 0;
    this.#scroller.role = "group";
    this.#scroller.ariaLabel = "Rows";
    this.#scroller.addEventListener("scroll", () => this.refresh());
    this.#newer.hidden = true;
    this.append(this.#scroller, this.#newer);
  }

  connectedCallback(): void {
    this.#paint();
  }

  /** Call it after the store has changed. */
  refresh(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      if (this.isConnected) this.#paint();
    });
  }

  #paint(): void {
    const { scrollTop } = this.#scroller;
    const rows = this.#rowsAt(scrollTop);
    if (!this.#options.live && !this.#sized && rows.length > 0) this.#size(slice(rows, 0, 1000));

    const window = visibleRows + 2 * spareRows;
    const first = Math.max(0, Math.min(Math.floor(scrollTop / rowHeight) - spareRows, rows.length - window));
    const shown = slice(rows, first, first + window);
    this.#above.style.height = `${first * rowHeight}px`;
    this.#below.style.height = `${(rows.length - first - shown.length) * rowHeight}px`;
    this.#table.ariaRowCount = String(rows.length + 1);
    this.#paintRows(shown, first);

    const newer = this.#held ? this.#store.added - this.#held.added : 0;
    this.#newer.hidden = newer === 0;
    setText(this.#newerCount, counted(newer, "new row"));
  }

  #rowsAt(scrollTop: number): RowList {
    if (scrollTop <= 0 || !this.#store.newestFirst) {
      this.#held = undefined;
      return this.#store;
    }
    this.#held ??= { rows: slice(this.#store, 0, Infinity), added: this.#store.added };
    this.#held.rows = this.#held.rows.filter((row) => !row.removed);
    return this.#held.rows;
  }

  /** A row that stays in view keeps its element, and with it its fading tint and any selection. */
  #paintRows(rows: StoredRow[], first: number): void {
    const views = new Map(rows.map((row) => [row, this.#viewOf(row)]));
    for (const [row, view] of this.#views) {
      if (!views.has(row)) view.element.remove();
    }
    this.#views = views;

    const freshAfter = this.#options.live ? performance.now() - freshMs : Infinity;
    [...views].forEach(([row, view], i) => {
      view.paint(first + i, row.changedAt > freshAfter);
      const occupant = this.#body.children[i] ?? null;
      if (occupant !== view.element) this.#body.insertBefore(view.element, occupant);
    });
    if (rows.some((row) => row.changedAt > freshAfter)) this.refresh();
  }

  #viewOf(row: StoredRow): RowView {
    const { isPartial, linkAt } = this.#options;
    return this.#views.get(row) ?? new RowView(row, this.#columns, isPartial?.(row) ?? false, (i) => linkAt?.(row, i));
  }

  #size(sample?: Row[]): void {
    this.#sized = sample !== undefined;
    const widths = [gutterWidth, ...this.#columns.map((_, i) => widthOf(this.#columns, i, sample))];
    this.#table.style.width = `${widths.reduce((sum, width) => sum + width)}px`;
    // Spare room goes to the last column if that is text, and else to the empty one after it.
    const last = this.#columns.at(-1);
    if (this.#table.classList.toggle("ends-in-text", last !== undefined && !boundOf(last)))
      widths.splice(-1, 1, Number.NaN, 0);
    this.#table.querySelectorAll<HTMLElement>("thead tr > *").forEach((cell, i) => {
      cell.style.width = Number.isFinite(widths[i]) ? `${widths[i]}px` : "";
    });
  }

  #showNewest(): void {
    this.#scroller.scrollTop = 0;
    this.#scroller.focus();
  }
}

function headRow(columns: Column[]): HTMLElement {
  const row = h("tr", "", h("td", "gutter"), ...columns.map(heading), h("td"));
  row.ariaRowIndex = "1";
  return row;
}

function heading(column: Column): HTMLElement {
  const type = column.type && h("span", "type", column.type, column.key && h("b", "", " KEY"));
  const cell = h("th", isNumeric(column) ? "r" : "", column.name, type);
  cell.scope = "col";
  cell.title = `${column.name} ${column.type}`;
  return cell;
}

customElements.define("ksql-grid", Grid);
