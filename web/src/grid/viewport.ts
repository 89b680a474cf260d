import { arrange, h } from "../dom";
import type { Column } from "../live/messages";
import { type RowTraits, RowView } from "./row-view";
import type { StoredRow } from "./store";

/** In pixels, as in the style sheet. */
const rowHeight = 28;
const headHeight = 42;

export const visibleRows = 10;
const spareRows = 4;

/** A scrolling table in which only the rows in view exist. */
export class Viewport {
  readonly table = h("table", "grid", h("tbody"));
  readonly #above = h("div");
  readonly #below = h("div");
  readonly element = h("div", "grid-scroller", this.#above, this.table, this.#below);
  readonly #columns: Column[];
  readonly #traits: RowTraits;
  #views = new Map<StoredRow, RowView>();
  #first = 0;

  constructor(columns: Column[], traits: RowTraits) {
    this.#columns = columns;
    this.#traits = traits;
    this.element.style.maxHeight = `${headHeight + visibleRows * rowHeight}px`;
  }

  /** The first row that is wholly in view. */
  get top(): number {
    return Math.ceil(this.element.scrollTop / rowHeight);
  }

  /** Reports whether any row that it painted changed after freshAfter. */
  paint(rows: StoredRow[], freshAfter: number): boolean {
    const size = visibleRows + 2 * spareRows;
    this.#first = Math.max(0, Math.min(Math.floor(this.element.scrollTop / rowHeight) - spareRows, rows.length - size));
    const near = rows.slice(this.#first, this.#first + size);
    this.#above.style.height = `${this.#first * rowHeight}px`;
    this.#below.style.height = `${(rows.length - this.#first - near.length) * rowHeight}px`;
    this.table.ariaRowCount = String(rows.length + 1);

    // A row that stays in view keeps its element, and with it its fading tint.
    const views = near.map((row) => this.#views.get(row) ?? new RowView(row, this.#columns, this.#traits));
    this.#views = new Map(views.map((view) => [view.row, view]));
    for (const [i, view] of views.entries()) view.paint(this.#first + i, view.row.changedAt > freshAfter);
    const lines = views.map(({ element }) => element);
    arrange(this.table.tBodies[0] as HTMLElement, lines);
    return near.some((row) => row.changedAt > freshAfter);
  }

  /** The cells of each painted row, with its position. */
  painted(): [row: number, cells: HTMLElement[]][] {
    return [...this.#views.values()].map((view, i) => [this.#first + i, view.cells]);
  }

  /** Makes the next paint spell every value afresh. */
  forget(): void {
    this.#views.clear();
  }

  /** Scrolls no further than it takes to show a row, and the column under a heading. */
  reveal(row: number, heading: HTMLElement): void {
    const { element } = this;
    const room = element.clientHeight - heading.offsetHeight;
    if (row >= 0) element.scrollTop = nearest(element.scrollTop, room, row * rowHeight, rowHeight);
    const left = heading.getBoundingClientRect().left - this.table.getBoundingClientRect().left;
    element.scrollLeft = nearest(element.scrollLeft, element.clientWidth, left, heading.offsetWidth);
  }
}

/** The scroll offset nearest to the present one at which a span is in view, or at least its start. */
function nearest(offset: number, room: number, start: number, size: number): number {
  return Math.min(start, Math.max(offset, start + size - room));
}
