import { type Child, fill, h } from "../dom";
import type { Reading } from "../explore/overview";
import { Tabs } from "../tabs";

export interface View {
  element: HTMLElement;
  update?(reading: Reading): void;
  dispose?(): void;
}

export type ViewMakers = Record<string, [label: string, make: () => View]>;

/** Tabs whose view lives only while it is shown, so that a hidden one runs and polls nothing. */
export class ViewTabs {
  readonly element: HTMLElement;
  readonly #makers: ViewMakers;
  readonly #tabs: Tabs<string>;
  #view?: View;
  #reading: Reading = {};

  /** aside ends the row of tabs. chosen is told of the user's choice. */
  constructor(makers: ViewMakers, aside: Child, chosen?: (name: string) => void) {
    this.#makers = makers;
    this.#tabs = new Tabs(new Map(Object.entries(makers).map(([name, [label]]) => [name, label])), (name) => {
      this.open(name);
      chosen?.(name);
    });
    const { element, panel } = this.#tabs;
    panel.className = "scroller";
    panel.tabIndex = 0;
    this.element = h("div", "view-stack", h("div", "tab-bar row", element, aside), panel);
  }

  tab(name: string): Element | undefined {
    return this.#tabs.element.children[Object.keys(this.#makers).indexOf(name)];
  }

  open(name: string): void {
    this.dispose();
    this.#tabs.select(name);
    this.#view = this.#makers[name]?.[1]();
    fill(this.#tabs.panel, this.#view?.element);
    this.update(this.#reading);
  }

  update(reading: Reading): void {
    this.#reading = reading;
    this.#view?.update?.(reading);
  }

  dispose(): void {
    this.#view?.dispose?.();
    this.#view = undefined;
  }
}
