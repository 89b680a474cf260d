import { h } from "../dom";
import { refill } from "../explore/parts";
import { count } from "../format";
import { toast } from "../toast";
import { Choice, changed, exampleOf, plainOptions, TextField } from "./controls";
import type { Offered } from "./source";

export interface Filter {
  field: string;
  operator: string;
  values: string[];
}

/** Values that a field is known to have. */
export type Suggest = (field: Offered) => string[];

/** As on the server. */
const longestList = 1000;

let lists = 0;

/** One condition: a field, an operator that suits its type, and as many values as that takes. */
export class FilterLine {
  readonly #field = new Choice("Column");
  readonly #operator = new Choice("Operator");
  readonly #truth = new Choice("Value", plainOptions("true", "false"));
  readonly #texts: TextField[] = [];
  readonly #values = h("span", "form-line");
  readonly #suggestions = h("datalist");
  readonly element = h(
    "div",
    "form-line",
    this.#field.element,
    this.#operator.element,
    this.#values,
    this.#suggestions,
  );
  readonly #fields: Offered[];
  readonly #suggest: Suggest;
  #chosen?: Offered;

  constructor(fields: Offered[], suggest: Suggest) {
    this.#fields = fields;
    this.#suggest = suggest;
    this.#suggestions.id = `suggestions-${++lists}`;
    this.#field.element.classList.add("mono");
    this.#values.append(this.#truth.element);
    this.#values.addEventListener("focusin", () => this.#offerValues());
    this.#values.addEventListener("paste", (event) => this.#pasteList(event));
  }

  /** Fits the controls to what has been chosen, and returns that. */
  read(usable: (field: Offered) => boolean): Filter {
    this.#field.offer(this.#fields.map((field) => [field.ref, field.ref, !usable(field)]));
    const field = this.#fields[this.#field.select.selectedIndex] as Offered;
    this.#operator.offer(plainOptions(...field.operators.map(({ name }) => name)));
    this.#chosen = field;
    this.#offerValues();
    return { field: field.ref, operator: this.#operator.value, values: this.#readValues(field) };
  }

  #offerValues(): void {
    const values = this.#chosen ? this.#suggest(this.#chosen) : [];
    refill(this.#suggestions, ...values.map((value) => new Option(value, value)));
  }

  get #takes(): number {
    return this.#chosen?.operators[this.#operator.select.selectedIndex]?.takes ?? 0;
  }

  #readValues({ type }: Offered): string[] {
    const takes = this.#takes;
    const truth = type === "BOOLEAN" && takes > 0;
    const listed = this.#texts.findLastIndex(({ value }) => value !== "") + 1;
    const shown = takes < 0 ? listed + 1 : truth ? 0 : takes; // A list always ends in a field for one more.
    this.#growTo(shown);
    this.#truth.element.hidden = !truth;
    const hint = type === "STRING" && takes > 0 ? '""' : exampleOf(type.replace(/^ARRAY<|^MAP<|[,>].*/g, ""));
    this.#texts.forEach(({ element, input }, i) => {
      element.hidden = i >= shown && input !== document.activeElement;
      input.placeholder = takes < 0 && i > 0 ? "or…" : hint;
    });
    const values = this.#texts.slice(0, shown).map(({ value }) => value);
    return truth ? [this.#truth.value] : values.filter((value) => takes > 0 || value !== "");
  }

  #growTo(size: number): void {
    while (this.#texts.length < size) {
      const text = new TextField(`Value ${this.#texts.length + 1}`);
      text.input.setAttribute("list", this.#suggestions.id);
      this.#texts.push(text);
      this.#values.append(text.element);
    }
  }

  /** A column from a spreadsheet fills a list, a line to each value. */
  #pasteList(event: ClipboardEvent): void {
    const lines = event.clipboardData?.getData("text").split(/\r?\n/).filter(Boolean) ?? [];
    if (this.#takes >= 0 || lines.length < 2) return;
    event.preventDefault();
    const values = [...this.#texts.map(({ value }) => value).filter(Boolean), ...lines];
    if (values.length > longestList) {
      toast(`A list holds at most ${count(longestList)} values, and this would make ${count(values.length)}.`);
      return;
    }
    this.#growTo(values.length);
    for (const [i, { input }] of this.#texts.entries()) input.value = values[i] ?? "";
    changed(this.element);
  }
}
