import { button, type Child, fill, h, icon, setText } from "../dom";
import { count } from "../format";
import type { IconName } from "../icons";
import { byName, FilteredList, type ListSpec } from "./filtered-list";
import { anchor } from "./parts";
import { VirtualRows } from "./virtual-rows";

export interface ListColumn<Item> {
  title: string;
  /** A number is pixels. A string is a track of a CSS grid, such as "minmax(120px, 1fr)". */
  width: number | string;
  cell(item: Item): Child | Child[];
  /** Makes the column sortable. Undefined goes last in both directions. */
  sortBy?(item: Item): string | number | undefined;
  /** It is set to the right, and sorts the largest first. */
  numeric?: boolean;
  /** A narrow window leaves it out. */
  minor?: boolean;
}

export interface TableSpec<Item> extends ListSpec<Item> {
  icon?(item: Item): IconName;
  /** What is shown in place of the name. */
  label?(item: Item): string;
  /** Follows the name. */
  mark?(item: Item): Child;
  /** Those after the first, which is the name with its link. */
  columns: ListColumn<Item>[];
}

/** A page-wide table of items. Put `element` in the page's main, and call `follow`, or else `show` and `fail`. */
export class ListTable<Item> extends FilteredList<Item> {
  /** The end of the filter's bar, for the page's own controls. */
  readonly tools = h("div", "row end");
  readonly element: HTMLElement;
  readonly #spec: TableSpec<Item>;
  readonly #columns: ListColumn<Item>[];
  readonly #headings: HTMLElement[];
  readonly #table = withRole("table", h("div", "list-grid"));
  readonly #tally = withRole("status", h("span", "meta"));
  readonly #rows: VirtualRows<Item>;
  #shown: Item[] = [];
  #sort = { column: 0, descending: false };

  constructor(spec: TableSpec<Item>) {
    super(spec);
    this.#spec = spec;
    this.#columns = [nameColumn(spec), ...spec.columns];
    this.#headings = this.#columns.map((column, i) => this.#heading(column, i));
    this.#rows = new VirtualRows(this.scroller, { height: 32, key: spec.name, draw: (item, i) => this.#row(item, i) });
    this.#table.style.setProperty("--columns", tracks(this.#columns));
    this.#table.style.setProperty("--major-columns", tracks(this.#columns.filter(({ minor }) => !minor)));
    this.#table.ariaLabel = spec.what;
    const head = withRole("row", h("div", "list-head", ...this.#headings));
    fill(this.#table, head, withRole("rowgroup", this.#rows.element));
    fill(this.scroller, this.#table, this.blank);
    const bar = h("div", "list-bar row", this.field, this.#tally, this.tools);
    this.element = h("div", "list-table", bar, this.failure.element, this.scroller);
    this.#markSort();
  }

  protected draw(matches: Item[]): void {
    this.#shown = this.#heldOrder(matches) ?? this.#sorted(matches);
    this.#table.ariaRowCount = String(matches.length + 1);
    const all = count(this.items.length);
    setText(this.#tally, this.filtering ? `${count(matches.length)} of ${all}` : `${all} in all`);
    this.#rows.set(this.#shown);
  }

  protected focusFirst(): void {
    this.#rows.focus(0);
  }

  /** While the user points at the rows or is among them, new figures do not reorder them. */
  #heldOrder(matches: Item[]): Item[] | undefined {
    if (matches.length !== this.#shown.length || !this.#rows.element.matches(":hover, :focus-within")) return undefined;
    const named = new Map(matches.map((item) => [this.#spec.name(item), item]));
    const held = this.#shown.flatMap((item) => named.get(this.#spec.name(item)) ?? []);
    return held.length === matches.length ? held : undefined;
  }

  #sorted(items: Item[]): Item[] {
    const sortBy = this.#columns[this.#sort.column]?.sortBy;
    const sign = this.#sort.descending ? -1 : 1;
    return items
      .map((item) => ({ item, name: this.#spec.name(item), value: sortBy?.(item) }))
      .sort((a, b) => compare(a.value, b.value, sign) || byName(a.name, b.name))
      .map(({ item }) => item);
  }

  #sortOn(column: number): void {
    const descending = column === this.#sort.column ? !this.#sort.descending : !!this.#columns[column]?.numeric;
    this.#sort = { column, descending };
    this.#markSort();
    this.scroller.scrollTop = 0;
    this.#shown = this.#sorted(this.#shown);
    this.#rows.set(this.#shown);
  }

  #markSort(): void {
    const direction = this.#sort.descending ? "descending" : "ascending";
    for (const [i, heading] of this.#headings.entries()) heading.ariaSort = i === this.#sort.column ? direction : null;
  }

  #heading(column: ListColumn<Item>, i: number): HTMLElement {
    const { title, sortBy } = column;
    const label = sortBy ? button("row", () => this.#sortOn(i), title, icon("arrow-up")) : title;
    return cellOf(column, "columnheader", label);
  }

  #row(item: Item, index: number): HTMLElement {
    const cells = this.#columns.map((column) => cellOf(column, "cell", column.cell(item)));
    const row = withRole("row", h("div", "", ...cells));
    row.ariaRowIndex = String(index + 2);
    return row;
  }
}

function nameColumn<Item>(spec: TableSpec<Item>): ListColumn<Item> {
  const cell = (item: Item) => [
    anchor(spec.link(item), (spec.label ?? spec.name)(item), spec.icon?.(item)),
    spec.mark?.(item),
  ];
  return { title: "Name", width: "minmax(200px, 2fr)", cell, sortBy: spec.label ?? spec.name };
}

function tracks<Item>(columns: ListColumn<Item>[]): string {
  return columns.map(({ width }) => (typeof width === "number" ? `${width}px` : width)).join(" ");
}

function cellOf<Item>({ numeric, minor }: ListColumn<Item>, role: string, content: Child | Child[]): HTMLElement {
  return withRole(role, h("div", `${numeric ? "numeric" : ""} ${minor ? "minor" : ""}`, ...[content].flat()));
}

function compare(a: string | number | undefined, b: string | number | undefined, sign: number): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : byName(String(a), String(b)));
}

function withRole(role: string, element: HTMLElement): HTMLElement {
  element.role = role;
  return element;
}
