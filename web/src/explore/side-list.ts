import { button, type Child, fill, h, icon } from "../dom";
import { count } from "../format";
import type { IconName } from "../icons";
import { byName, FilteredList, type ListSpec } from "./filtered-list";
import { VirtualRows } from "./virtual-rows";

export interface SideSpec<Item> extends ListSpec<Item> {
  /** The name of the item whose page this is. */
  current?: string;
  icon?(item: Item): IconName;
  /** At the end of the item's line, such as a rate. */
  aside?(item: Item): Child;
  /** The title of the item's group. Items with none come first. */
  group?(item: Item): string | undefined;
  /** The groups that come first, in order. The rest follow by name. */
  groups?: string[];
  /** The groups that start folded, unless the current item is in one. */
  folded?: string[];
}

type Line<Item> = { item: Item } | { group: string; size: number };

/** The sidebar of an item's page. Put `element` in the aside, and call `follow`, or else `show` and `fail`. */
export class SideList<Item> extends FilteredList<Item> {
  readonly element = h("nav", "side-list", this.field, this.failure.element, this.scroller);
  readonly #spec: SideSpec<Item>;
  readonly #folded: Set<string>;
  readonly #rows: VirtualRows<Line<Item>>;
  #groups: [title: string, items: Item[]][] = [];
  #revealed = false;

  constructor(spec: SideSpec<Item>) {
    super(spec);
    this.#spec = spec;
    this.#folded = new Set(spec.folded);
    this.#rows = new VirtualRows<Line<Item>>(this.scroller, {
      height: 26,
      key: (line) => ("item" in line ? `item ${spec.name(line.item)}` : `group ${line.group}`),
      draw: (line) => h("div", "", "item" in line ? this.#link(line.item) : this.#heading(line.group, line.size)),
    });
    this.element.ariaLabel = `All ${spec.what}`;
    fill(this.scroller, this.#rows.element, this.blank);
  }

  protected draw(matches: Item[]): void {
    const { name, group, groups = [], current } = this.#spec;
    const sorted = matches.toSorted((a, b) => byName(name(a), name(b)));
    const order = ["", ...groups];
    const rank = (title: string) => (order.includes(title) ? order.indexOf(title) : order.length);
    const grouped = [...Map.groupBy(sorted, (item) => group?.(item) ?? "")];
    this.#groups = grouped.sort(([a], [b]) => rank(a) - rank(b) || byName(a, b));

    const toReveal = this.#revealed ? undefined : matches.find((item) => name(item) === current);
    if (toReveal) this.#folded.delete(group?.(toReveal) ?? "");
    this.#layOut();
    if (toReveal) this.#rows.reveal(`item ${current}`);
    this.#revealed ||= toReveal !== undefined;
  }

  protected focusFirst(): void {
    this.#rows.focus(this.#groups[0]?.[0] ? 1 : 0);
  }

  #layOut(): void {
    const lines = this.#groups.flatMap(([group, items]): Line<Item>[] => [
      ...(group ? [{ group, size: items.length }] : []),
      ...(this.#isOpen(group) ? items.map((item) => ({ item })) : []),
    ]);
    this.#rows.set(lines);
  }

  /** A fold hides no match. */
  #isOpen(group: string): boolean {
    return this.filtering || !this.#folded.has(group);
  }

  #toggle(group: string): void {
    if (!this.#folded.delete(group)) this.#folded.add(group);
    this.#layOut();
  }

  #heading(group: string, size: number): HTMLElement {
    const parts = [icon("chevron-right"), h("span", "clip", group), h("span", "meta end", count(size))];
    const heading = button("item group", () => this.#toggle(group), ...parts);
    heading.ariaExpanded = String(this.#isOpen(group));
    return heading;
  }

  #link(item: Item): HTMLElement {
    const spec = this.#spec;
    const name = spec.name(item);
    const aside = h("span", "meta end", spec.aside?.(item));
    const link = h("a", "item", spec.icon && icon(spec.icon(item)), h("span", "mono clip", name), aside);
    link.href = spec.link(item);
    link.title = name;
    if (name === spec.current) link.ariaCurrent = "page";
    return link;
  }
}
