import { button, fill, h, icon } from "../dom";
import { counted } from "../format";
import type { Column, Value } from "../live/messages";
import { boundOf, isNested, isQuantity, maxShown } from "./columns";
import { difference } from "./numbers";
import type { StoredRow } from "./store";
import { isTime } from "./times";
import { cut, preview, shown } from "./values";

const maxInTooltip = 2000;

/** What a click on a value does. */
export interface Link {
  title: string;
  follow(): void;
}

export interface RowTraits {
  isPartial?: (row: StoredRow) => boolean;
  linkAt?: (row: StoredRow, column: number) => Link | undefined;
}

/** One row on the screen. It touches only the cells whose values changed. */
export class RowView {
  readonly element = h("tr");
  readonly cells: HTMLElement[];
  readonly row: StoredRow;
  readonly #columns: Column[];
  readonly #traits: RowTraits;
  readonly #gutter = h("td", "gutter");
  #painted: Value[] = [];
  #label?: string;

  constructor(row: StoredRow, columns: Column[], traits: RowTraits) {
    this.row = row;
    this.#columns = columns;
    this.#traits = traits;
    this.cells = columns.map((column) => h("td", isQuantity(column) ? "r" : ""));
    this.element.append(this.#gutter, ...this.cells, h("td"));
    if (row.deleted) this.#mark("deleted", "−", "Deleted");
    else if (row.removed) this.#mark("deleted", "−", "No longer in the result");
    else if (traits.isPartial?.(row)) this.#mark("partial", "~", "Partial: this window began before the query did");
  }

  paint(position: number, fresh: boolean): void {
    this.element.ariaRowIndex = String(position + 2);
    this.element.classList.toggle("fresh", fresh);
    if (!this.#gutter.title) this.#number(fresh ? "" : String(position + 1));
    const { values } = this.row;
    if (values === this.#painted) return;
    this.#columns.forEach((column, i) => {
      const [cell, value, before] = [this.cells[i] as HTMLElement, values[i] ?? null, this.#painted[i]];
      const change = value && before && value !== before && isQuantity(column) && delta(column, value, before);
      if (change) cell.dataset.delta = change;
      else delete cell.dataset.delta;
      if (value !== before) paintValue(cell, column, value, this.#traits.linkAt?.(this.row, i));
    });
    this.#painted = values;
  }

  #mark(kind: string, sign: string, meaning: string): void {
    this.element.classList.add(kind);
    this.#gutter.title = meaning;
    fill(this.#gutter, sign, h("span", "unseen", meaning));
  }

  #number(label: string): void {
    if (label !== this.#label) fill(this.#gutter, label || h("span", "dot"));
    this.#label = label;
  }
}

function paintValue(cell: HTMLElement, column: Column, value: Value, link?: Link): void {
  const tip = link?.title ?? tooltip(column, value);
  if (tip || cell.title) cell.title = tip;
  if (value === null) fill(cell, h("span", "null", "NULL"));
  else if (value === "") fill(cell, column.type && h("span", "dim", '""'));
  else {
    const text = preview(shown(column, value), maxShown);
    const opens = isNested(column) || value.length > maxShown;
    fill(cell, opens && h("span", "opener", icon("chevron-right")), link ? linked(text, link) : text);
  }
}

/** The grid is one stop for Tab, and Enter follows the link under its cursor. */
function linked(text: string, link: Link): HTMLElement {
  const element = button("value-link", link.follow, text);
  element.tabIndex = -1;
  return element;
}

function tooltip(column: Column, value: Value): string {
  if (value === "") return column.type && "Empty text";
  if (value === null) return "";
  if (isTime(column)) return value;
  if (value.length <= 16 || boundOf(column)) return "";
  return value.length <= maxInTooltip
    ? value
    : `${cut(value, maxInTooltip)}\n${counted(value.length, "character")} in all`;
}

/** How far a number has moved, if the column has room to say so beside every digit of it. */
function delta(column: Column, value: string, before: string): string {
  const change =
    column.type === "DOUBLE"
      ? difference(String(Number((Number(value) - Number(before)).toPrecision(3))), "0")
      : difference(value, before);
  return change.length + value.length + 1 < (boundOf(column) ?? 0) ? change : "";
}
