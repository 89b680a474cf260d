// Big numbers, and bars of categories. Both are plain elements, so their text can be read and copied.
import { find, h, setText } from "../dom";
import type { Item } from "./items";
import { stateWords } from "./sample";
import { briefly, exactly } from "./spell";
import { hueOf } from "./theme";

/** Where a bar starts and how long it is, as shares of the room for all. Bars grow from zero, either way. */
export function extentsOf(items: Item[]): { start: number; length: number }[] {
  const peak = Math.max(...items.map(({ point }) => Math.abs(point.y ?? 0))) || 1;
  const shares = items.map(({ point }) => (point.y ?? 0) / peak);
  const low = Math.min(0, ...shares);
  const span = Math.max(0, ...shares) - low || 1;
  return shares.map((share) => ({ start: (Math.min(share, 0) - low) / span, length: Math.abs(share) / span }));
}

export class ItemsView {
  readonly element = h("ul");

  showBars(items: Item[], slots: number[]): void {
    this.#show("chart-bars", items);
    for (const [i, { start, length }] of extentsOf(items).entries()) {
      const { style } = this.element.children[i] as HTMLElement;
      style.setProperty("--start", String(start));
      style.setProperty("--length", String(length));
      style.setProperty("--hue", `var(--${hueOf(slots[i] as number)})`);
    }
  }

  showNumbers(items: Item[]): void {
    this.#show("chart-numbers", items);
    const longest = Math.max(...items.map(({ point }) => briefly(point.field, point.value).length));
    this.element.style.setProperty("--characters", String(longest));
  }

  /** Elements are kept, so that a selection or a tooltip outlasts an update. */
  #show(classes: string, items: Item[]): void {
    const list = this.element;
    list.className = classes;
    while (list.children.length > items.length) list.lastElementChild?.remove();
    for (const [i, item] of items.entries()) paint(list.children[i] ?? list.appendChild(blankItem()), item);
  }
}

function blankItem(): HTMLElement {
  return h("li", "", h("span", "chart-label clip"), h("span", "chart-bar"), h("b", "chart-value"), h("span", "meta"));
}

function paint(element: Element, { label, point }: Item): void {
  const [name, value] = [find(element, ".chart-label"), find(element, ".chart-value")];
  element.classList.toggle("absent", point.y === null);
  setText(name, label);
  setText(value, briefly(point.field, point.value));
  setText(find(element, ".meta"), point.state ? stateWords[point.state] : "");
  name.title = label;
  value.title = exactly(point.value);
}
