import { h, icon } from "../dom";
import { copyText } from "../transfer";
import { hasMembers, members } from "./json";
import { parts, preview } from "./values";

/** How many children appear at a time. */
const pageSize = 100;
/** Text longer than its preview opens too, into parts. */
const previewLength = 80;
const partLength = 1000;
/** In pixels, for each level. */
const indent = 16;

interface Item {
  label: Node[];
  /** What Ctrl C copies. */
  text?: string;
  children?: () => Iterator<Item>;
  /** The item stands for siblings that are not shown yet. */
  rest?: Iterator<Item>;
}

/** A JSON object or array as a tree, of which only what is open exists. The items are siblings, each with its level. */
export class Tree {
  readonly element = h("div", "value-tree");
  readonly #items = new WeakMap<Element, Item>();

  constructor(json: string) {
    this.element.role = "tree";
    this.element.ariaLabel = "Value";
    this.element.append(...this.#page(memberItems(json), 1));
    (this.element.firstChild as HTMLElement).tabIndex = 0;
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("click", ({ target }) => {
      const row = (target as Element).closest("[role=treeitem]");
      if (!row || !getSelection()?.isCollapsed) return;
      this.#focus(row);
      this.#activate(row);
    });
  }

  #page(items: Iterator<Item>, level: number): HTMLElement[] {
    const rows: HTMLElement[] = [];
    for (let next = items.next(); !next.done; next = items.next()) {
      if (rows.length === pageSize) {
        const label = [h("span", "value-link", "Show more")];
        return [...rows, this.#row({ label, rest: resumed(next.value, items) }, level)];
      }
      rows.push(this.#row(next.value, level));
    }
    return rows;
  }

  #row(item: Item, level: number): HTMLElement {
    const row = h("div", "", icon("chevron-right"), ...item.label);
    Object.assign(row, { role: "treeitem", ariaLevel: String(level), ariaExpanded: item.children ? "false" : null });
    row.tabIndex = -1;
    row.style.paddingLeft = `${(level - 1) * indent}px`;
    this.#items.set(row, item);
    return row;
  }

  #activate(row: Element): void {
    const { children, rest } = this.#items.get(row) as Item;
    if (rest) {
      row.after(...this.#page(rest, levelOf(row)));
      this.#focus(row.nextElementSibling);
      row.remove();
    } else if (row.ariaExpanded === "true") {
      while (levelOf(row.nextElementSibling) > levelOf(row)) row.nextElementSibling?.remove();
      row.ariaExpanded = "false";
    } else if (children) {
      row.after(...this.#page(children(), levelOf(row) + 1));
      row.ariaExpanded = "true";
    }
  }

  #press(event: KeyboardEvent): void {
    const row = event.target as Element;
    const open = row.ariaExpanded === "true";
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => this.#focus(row.nextElementSibling),
      ArrowUp: () => this.#focus(row.previousElementSibling),
      ArrowRight: () => (open ? this.#focus(row.nextElementSibling) : this.#activate(row)),
      ArrowLeft: () => (open ? this.#activate(row) : this.#focus(parentOf(row))),
      Home: () => this.#focus(this.element.firstElementChild),
      End: () => this.#focus(this.element.lastElementChild),
      Enter: () => this.#activate(row),
      " ": () => this.#activate(row),
    };
    const copying = event.key === "c" && (event.ctrlKey || event.metaKey) && getSelection()?.isCollapsed;
    const action = copying ? () => copyText(this.#items.get(row)?.text ?? "", "the value") : actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  #focus(row: Element | null): void {
    if (!(row instanceof HTMLElement)) return;
    this.element.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    row.tabIndex = 0;
    row.focus();
  }
}

function* memberItems(parent: string): Generator<Item> {
  for (const { name, json } of members(parent)) {
    const text = json.startsWith('"') ? (JSON.parse(json) as string) : undefined;
    const long = text !== undefined && json.length > previewLength;
    const children = hasMembers(json) ? () => memberItems(json) : long ? () => partItems(text) : undefined;
    yield { label: [h("span", "name clip", `${name}: `), spelled(json)], text: text ?? json, children };
  }
}

function* partItems(text: string): Generator<Item> {
  for (const part of parts(text, partLength)) yield { label: [h("span", "part", part)], text };
}

function* resumed(first: Item, rest: Iterator<Item>): Generator<Item> {
  for (let next: IteratorResult<Item> = { value: first }; !next.done; next = rest.next()) yield next.value;
}

function spelled(json: string): HTMLElement {
  if (json === "null") return h("span", "null", "NULL");
  if (json.startsWith('"')) return h("span", "text", preview(json, previewLength));
  return /^[[{]/.test(json) ? h("span", "dim clip", preview(json, previewLength)) : h("span", "scalar", json);
}

function levelOf(row: Element | null): number {
  return Number(row?.ariaLevel ?? 0);
}

function parentOf(row: Element): Element | null {
  let above = row.previousElementSibling;
  while (above && levelOf(above) >= levelOf(row)) above = above.previousElementSibling;
  return above;
}
