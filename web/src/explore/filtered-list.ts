import { messageOf } from "../api";
import { button, type Child, fill, h, icon } from "../dom";
import { Notices, readFailure } from "../notice";
import { poll } from "../poll";
import { explorer } from "./explorer";

export interface ListSpec<Item> {
  /** What it lists, in the plural and in lower case, such as "topics". */
  what: string;
  /** It tells the item from all others. */
  name(item: Item): string;
  link(item: Item): string;
  /** What the filter searches besides the name. */
  text?(item: Item): string;
  /** One sentence and one action, for when there are no items. */
  empty(): Child[];
}

export const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** What both kinds of list have: a filter, and the states in which there is something to say besides rows. */
export abstract class FilteredList<Item> {
  protected readonly input = h("input");
  protected readonly field = h("label", "field", icon("search"), this.input, h("kbd", "", "/"));
  protected readonly failure = new Notices(h("div", "list-failure"));
  protected readonly blank = h("div", "list-blank", ...Array.from({ length: 6 }, () => h("div", "placeholder")));
  protected readonly scroller = h("div", "list-scroller");
  protected items: Item[] = [];
  readonly #spec: ListSpec<Item>;
  #loadedAt = 0;
  #blankState = "loading";

  constructor(spec: ListSpec<Item>) {
    this.#spec = spec;
    const label = `Filter ${spec.what}`;
    Object.assign(this.input, { type: "search", placeholder: label, ariaLabel: label, spellcheck: false });
    this.input.addEventListener("input", () => this.#refilter());
    this.input.addEventListener("keydown", (event) => this.#leaveFilter(event));
  }

  /** Shows these items in place of the last. Call it as often as they change. */
  show(items: Item[], readAt = Date.now()): void {
    this.items = items;
    this.#loadedAt = readAt;
    this.failure.clear("load");
    this.#arrange();
  }

  /** Says that the items could not be loaded. The last known stay, with their time, and are drawn without their rates. */
  fail(cause: string, retry: () => void): void {
    this.failure.show("load", readFailure(`The ${this.#spec.what} cannot be listed`, cause, retry, this.#loadedAt));
    if (this.#loadedAt) this.#arrange();
    else this.#showBlank("");
  }

  /** Loads the items now, when the page goes stale, and at intervals if given. It returns what loads them again. */
  follow(load: () => Promise<Item[]>, everyMs?: number): () => Promise<void> {
    let latest = 0;
    const refresh = async () => {
      const turn = ++latest;
      try {
        const items = await load();
        if (turn === latest) this.show(items);
      } catch (error) {
        if (turn === latest) this.fail(messageOf(error), refresh);
      }
    };
    explorer().addEventListener("stale", refresh);
    if (everyMs) poll(refresh, everyMs);
    void refresh();
    return refresh;
  }

  protected get filtering(): boolean {
    return this.input.value.trim() !== "";
  }

  /** Draws the items that pass the filter. */
  protected abstract draw(matches: Item[]): void;

  protected abstract focusFirst(): void;

  #matches(): Item[] {
    if (!this.filtering) return this.items;
    const words = this.input.value.toLowerCase().split(/\s+/);
    return this.items.filter((item) => {
      const text = `${this.#spec.name(item)} ${this.#spec.text?.(item) ?? ""}`.toLowerCase();
      return words.every((word) => text.includes(word));
    });
  }

  #arrange(): void {
    const matches = this.#matches();
    this.draw(matches);
    if (matches.length > 0) this.#showBlank("");
    else this.#showBlank(this.items.length > 0 ? "no match" : "empty");
  }

  #refilter(): void {
    this.scroller.scrollTop = 0;
    if (this.#loadedAt) this.#arrange();
  }

  #showBlank(state: "" | "empty" | "no match"): void {
    if (state === this.#blankState) return;
    this.#blankState = state;
    const clear = button("btn", () => this.#clearFilter(), "Clear the filter");
    const noMatch = [h("p", "", `No ${this.#spec.what} match the filter.`), clear];
    const parts = { "": [], empty: this.#spec.empty(), "no match": noMatch }[state];
    fill(this.blank, ...parts.map((part) => (typeof part === "string" ? h("p", "", part) : part)));
  }

  #clearFilter(): void {
    this.input.value = "";
    this.input.focus();
    this.#refilter();
  }

  /** Enter opens the item of that very name, or else the first in the list. */
  #leaveFilter(event: KeyboardEvent): void {
    if (event.key === "ArrowDown") {
      event.preventDefault();
      this.focusFirst();
    } else if (event.key === "Enter" && this.filtering) {
      const typed = this.input.value.trim().toLowerCase();
      const named = this.items.find((item) => this.#spec.name(item).toLowerCase() === typed);
      if (named) location.assign(this.#spec.link(named));
      else this.scroller.querySelector<HTMLElement>("[data-row] a")?.click();
    }
  }
}
