import { button, fill, h } from "../dom";
import { counted } from "../format";
import type { Column, Value } from "../live/messages";
import { boundOf, isNumeric, maxShown } from "./columns";
import type { StoredRow } from "./store";

const maxInTooltip = 2000;

/** What a click on a value does. */
export interface Link {
  title: string;
  follow(): void;
}

/** One row on the screen. It touches only the cells whose values changed. */
export class RowView {
  readonly element = h("tr");
  readonly #row: StoredRow;
  readonly #columns: Column[];
  readonly #gutter = h("td", "gutter");
  readonly #cells: HTMLElement[];
  readonly #linkAt: (column: number) => Link | undefined;
  #painted: Value[] = [];
  #label?: string;

  constructor(row: StoredRow, columns: Column[], partial: boolean, linkAt: (column: number) => Link | undefined) {
    this.#linkAt = linkAt;
    this.#row = row;
    this.#columns = columns;
    this.#cells = columns.map((column) => h("td", isNumeric(column) ? "r" : ""));
    this.element.append(this.#gutter, ...this.#cells, h("td"));
    this.element.classList.toggle("deleted", row.deleted === true);
    this.element.classList.toggle("partial", partial);
    if (row.deleted) this.#mark("−", "Deleted");
    else if (partial) this.#mark("~", "Partial: this window began before the query did");
  }

  paint(position: number, fresh: boolean): void {
    this.element.ariaRowIndex = String(position + 2);
    this.element.classList.toggle("fresh", fresh);
    if (!this.#gutter.title) this.#number(fresh ? "" : String(position + 1));
    const { values } = this.#row;
    this.#columns.forEach((column, i) => {
      if (values[i] === this.#painted[i]) return;
      const cell = this.#cells[i] as HTMLElement;
      paintValue(cell, column, values[i] ?? null);
      const link = this.#linkAt(i);
      if (!link) return;
      fill(cell, button("value-link", link.follow, ...cell.childNodes));
      cell.title = link.title;
    });
    this.#painted = values;
  }

  #mark(sign: string, meaning: string): void {
    this.#gutter.title = meaning;
    fill(this.#gutter, sign, h("span", "unseen", meaning));
  }

  #number(label: string): void {
    if (label !== this.#label) fill(this.#gutter, label || h("span", "dot"));
    this.#label = label;
  }
}

function paintValue(cell: HTMLElement, column: Column, value: Value): void {
  if (value === null) fill(cell, h("span", "null", "NULL"));
  else if (value === "") fill(cell, column.type && h("span", "dim", '""'));
  else cell.textContent = cut(value, maxShown).replace(/\r?\n|\r/g, "↵");
  if (column.type && value === "") cell.title = "Empty text";
  else if (!boundOf(column)) cell.title = tooltip(value ?? "");
}

function tooltip(value: string): string {
  if (value.length <= 16) return "";
  return value.length <= maxInTooltip
    ? value
    : `${cut(value, maxInTooltip)}\n${counted(value.length, "character")} in all`;
}

function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}
