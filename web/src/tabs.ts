import { button, h } from "./dom";

let panels = 0;

/** A row of tabs over one panel, whose content its owner swaps. */
export class Tabs<Name extends string> {
  readonly element = h("div", "view-tabs");
  readonly panel = h("div");
  readonly #tabs = new Map<Name, HTMLElement>();

  /** chosen is called when the user picks a tab. */
  constructor(labels: Map<Name, string>, chosen: (name: Name) => void) {
    this.panel.id = `tab-panel-${++panels}`;
    this.panel.role = "tabpanel";
    for (const [name, label] of labels) {
      const tab = button("", () => tab.ariaSelected === "true" || chosen(name), label);
      tab.role = "tab";
      tab.setAttribute("aria-controls", this.panel.id);
      this.#tabs.set(name, tab);
    }
    this.element.role = "tablist";
    this.element.ariaLabel = "View";
    this.element.append(...this.#tabs.values());
    this.element.addEventListener("keydown", (event) => this.#move(event));
  }

  select(selected: Name): void {
    for (const [name, tab] of this.#tabs) {
      tab.ariaSelected = String(name === selected);
      tab.tabIndex = name === selected ? 0 : -1;
      if (name === selected) this.panel.ariaLabel = tab.textContent;
    }
  }

  #move(event: KeyboardEvent): void {
    const tabs = [...this.#tabs.values()];
    const at = tabs.indexOf(event.target as HTMLElement);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const tab = tabs.at(to % tabs.length);
    tab?.focus();
    tab?.click();
  }
}
