import { button, h, icon, setText } from "../dom";
import { isQuantity } from "../grid/columns";
import { type Filter, FilterError, parseFilter } from "../grid/filter";
import type { Column } from "../live/messages";

/** The field that filters a result's rows. Closing it takes the filter away, so no filter is ever out of sight. */
export class FilterBar {
  readonly element = h("div", "filter-bar row");
  readonly toggle = button(
    "btn ghost small",
    () => (this.isOpen ? this.#close() : this.open()),
    icon("funnel"),
    "Filter",
  );
  readonly #input = h("input");
  readonly #problem = h("span", "meta danger clip");
  readonly #columns: Column[];
  readonly #apply: (filter: Filter | undefined) => void;
  #opener: Element | null = null;

  constructor(columns: Column[], apply: (filter: Filter | undefined) => void) {
    this.#columns = columns;
    this.#apply = apply;
    Object.assign(this.#input, { type: "search", ariaLabel: "Filter rows", spellcheck: false, maxLength: 1000 });
    this.#input.placeholder = `Text, or a comparison such as ${example(columns)}`;
    this.#input.addEventListener("input", () => this.read());
    this.#input.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      this.#close();
      (this.#opener as HTMLElement).focus();
    });
    this.#problem.role = "status";
    this.element.append(h("label", "field small", icon("search"), this.#input), this.#problem);
    this.#setOpen(false);
  }

  get isOpen(): boolean {
    return !this.element.hidden;
  }

  open(): void {
    this.#opener = document.activeElement;
    this.#setOpen(true);
    this.#input.select();
    this.#input.focus();
  }

  /** Applies the field's text. A time in it means another instant once the zone has changed. */
  read(): void {
    let problem = "";
    let filter: Filter | undefined;
    try {
      filter = parseFilter(this.#input.value, this.#columns);
    } catch (error) {
      if (!(error instanceof FilterError)) throw error;
      problem = `${error.message} No row is filtered out.`;
    }
    setText(this.#problem, problem);
    this.#input.ariaInvalid = String(problem !== "");
    this.#apply(filter);
  }

  #close(): void {
    this.#setOpen(false);
    this.#input.value = "";
    this.read();
  }

  #setOpen(open: boolean): void {
    this.element.hidden = !open;
    this.toggle.ariaExpanded = String(open);
  }
}

function example(columns: Column[]): string {
  const number = columns.find(isQuantity);
  return number ? `${number.name} >= 100` : `${columns[0]?.name} != NULL`;
}
