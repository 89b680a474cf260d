import { clamp } from "../clamp";
import { fill, h, icon } from "../dom";
import type { Column, Row } from "../live/messages";
import { boundOf, isQuantity, widthOf, zoneLabel } from "./columns";
import type { Sort } from "./sort";

/** In pixels. */
const gutterWidth = 44;
const narrowest = 48;
const widest = 4000;

/** A grid's headings, and the widths of its columns. */
export class Head {
  readonly element = h("thead");
  readonly cells: HTMLElement[];
  readonly #columns: Column[];
  readonly #table: HTMLElement;
  readonly #filler = h("td");
  /** The widths that the user has set. */
  readonly #chosen = new Map<number, number>();
  #sample?: Row[];

  /** sortBy is called for a click on a heading. */
  constructor(table: HTMLElement, columns: Column[], sortBy: (position: number) => void) {
    this.#table = table;
    this.#columns = columns;
    this.cells = columns.map((column, position) => {
      const cell = h("th", isQuantity(column) ? "r" : "", h("span", "heading"), this.#grip(position));
      cell.scope = "col";
      cell.firstChild?.addEventListener("click", () => sortBy(position));
      return cell;
    });
    const gutter = h("td", "gutter");
    gutter.style.width = `${gutterWidth}px`;
    const row = h("tr", "", gutter, ...this.cells, this.#filler);
    row.ariaRowIndex = "1";
    this.element.append(row);
  }

  paint(sort?: Sort): void {
    this.#columns.forEach((column, position) => {
      const cell = this.cells[position] as HTMLElement;
      const direction = sort?.position === position && (sort.descending ? "descending" : "ascending");
      const arrow = direction && icon(sort?.descending ? "arrow-down" : "arrow-up");
      const type = column.type && h("span", "type", column.type, column.key && h("b", "", " KEY"), zoneLabel(column));
      fill(cell.firstChild as Element, h("span", "name", h("span", "clip", column.name), arrow), type);
      cell.ariaSort = direction || null;
      cell.title = `${column.name} ${column.type}${zoneLabel(column)}\nClick to sort`;
    });
    this.#layOut();
  }

  /** Fits text columns to the first rows that it is given. Later calls change nothing, so that no column moves. */
  fitOnce(rows: Row[]): void {
    if (this.#sample || rows.length === 0) return;
    this.#sample = rows.slice(0, 1000);
    this.#layOut();
  }

  widen(position: number, by: number): void {
    this.#resize(position, (this.cells[position]?.offsetWidth ?? 0) + by);
  }

  #resize(position: number, width: number): void {
    this.#chosen.set(position, clamp(width, narrowest, widest));
    this.#layOut();
  }

  #layOut(): void {
    const columns = this.#columns;
    const widths = columns.map((_, i) => this.#chosen.get(i) ?? widthOf(columns, i, this.#sample));
    this.#table.style.width = `${widths.reduce((sum, width) => sum + width, gutterWidth)}px`;
    // Spare room goes to the last column if that is text, and else to the empty one after it.
    const last = columns.length - 1;
    const stretches = last >= 0 && !this.#chosen.has(last) && !boundOf(columns[last] as Column);
    this.#table.classList.toggle("ends-in-text", stretches);
    this.#filler.style.width = stretches ? "0" : "";
    this.cells.forEach((cell, i) => {
      cell.style.width = stretches && i === last ? "" : `${widths[i]}px`;
    });
  }

  /** A heading's edge: dragging it sets the width, and a double click takes that back. */
  #grip(position: number): HTMLElement {
    const grip = h("span", "grip");
    grip.title = "Drag to resize";
    let start = { x: 0, width: 0 };
    grip.addEventListener("pointerdown", (event) => {
      start = { x: event.clientX, width: this.cells[position]?.offsetWidth ?? 0 };
      grip.setPointerCapture(event.pointerId);
    });
    grip.addEventListener("pointermove", (event) => {
      if (grip.hasPointerCapture(event.pointerId)) this.#resize(position, start.width + event.clientX - start.x);
    });
    grip.addEventListener("dblclick", () => {
      this.#chosen.delete(position);
      this.#layOut();
    });
    return grip;
  }
}
