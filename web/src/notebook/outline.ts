import { button, fill, find, h, icon } from "../dom";
import type { Choice } from "../shell/picker";
import type { CellList } from "./cell-list";
import { Folds } from "./folds";
import { locate, type Place, placesOf } from "./places";

const indentPixels = 12;

/** The ways around a long notebook: its outline in the sidebar and the palette, links into it, and folding. */
export class Outline {
  readonly #panel: HTMLDetailsElement;
  readonly #cells: CellList;
  readonly #folds: Folds;
  #listed: Place[] = [];

  constructor(panel: HTMLDetailsElement, cells: CellList) {
    this.#panel = panel;
    this.#cells = cells;
    this.#folds = new Folds(cells);
  }

  refresh(): void {
    this.#folds.refresh();
    const places = placesOf(this.#cells.all);
    const isListed = ({ element, label }: Place, i: number) =>
      element === this.#listed[i]?.element && label === this.#listed[i]?.label;
    if (places.length !== this.#listed.length || !places.every(isListed)) this.#list(places);
  }

  /** Opens the outline, with the focus in it. */
  show(): void {
    this.#panel.open = true;
    (this.#panel.querySelector("button") ?? find(this.#panel, "summary")).focus();
  }

  reveal(element: HTMLElement): void {
    this.#folds.reveal(element);
  }

  /** Goes to what the URL's fragment names, and reports whether the notebook has it. */
  follow(fragment: string): boolean {
    const place = locate(this.#cells.all, fragment);
    if (place) this.#goTo(place);
    return place !== undefined;
  }

  choices(): Choice[] {
    return this.#listed.map((place) => ({
      label: place.label,
      icon: place.level ? "hash" : "braces",
      aside: "Go to",
      run: () => this.#goTo(place),
    }));
  }

  #goTo({ cell, element }: Pick<Place, "cell" | "element">): void {
    this.reveal(element);
    this.#cells.select(cell);
    element.scrollIntoView({ block: "start" });
  }

  #list(places: Place[]): void {
    this.#listed = places;
    const top = Math.min(...places.map(({ level }) => level || Infinity));
    let depth = -1;
    const items = places.map((place) => {
      if (place.level) depth = place.level - top;
      const item = button(
        "item",
        () => this.#goTo(place),
        !place.level && icon("braces"),
        h("span", "clip", place.label),
      );
      item.style.marginLeft = `${indentPixels * (place.level ? depth : depth + 1)}px`;
      item.title = place.label;
      return item;
    });
    fill(find(this.#panel, "nav"), ...items);
  }
}
