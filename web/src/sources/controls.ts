// The fields of a source's forms. Each tells of a change with an "input" event that bubbles.
import { button, type Child, fill, h, icon, setText } from "../dom";
import { zone } from "../zone";

export type Option = [value: string, text: string, disabled?: boolean];

export function plainOptions(...texts: string[]): Option[] {
  return texts.map((text) => [text, text]);
}

export class Choice {
  readonly select = h("select");
  readonly element = h("span", "field", this.select, icon("chevron-down"));
  #offered = "";

  constructor(label: string, options: Option[] = [], value = "") {
    this.select.ariaLabel = label;
    this.offer(options, value);
  }

  get value(): string {
    return this.select.value;
  }

  /** The choice stays if it is still among the options. */
  offer(options: Option[], chosen = this.value): void {
    const offered = JSON.stringify(options);
    if (offered === this.#offered) return;
    this.#offered = offered;
    const option = ([value, text, disabled = false]: Option) =>
      Object.assign(new Option(text, value, false, value === chosen), { disabled });
    fill(this.select, ...options.map(option));
  }
}

export class TextField {
  readonly input = h("input");
  readonly element = h("span", "field text-field", this.input);

  constructor(label: string, placeholder = "", value = "") {
    Object.assign(this.input, { ariaLabel: label, placeholder, value, spellcheck: false, autocomplete: "off" });
  }

  get value(): string {
    return this.input.value;
  }
}

export function wholeNumber(label: string, placeholder: string, value = ""): TextField {
  const field = new TextField(label, placeholder, value);
  Object.assign(field.input, { type: "number", min: "0", max: String(2 ** 31 - 1) });
  return field;
}

export class Tick {
  readonly input = h("input");
  readonly element: HTMLElement;

  /** With a group it is a radio button. */
  constructor(label: Child, group?: string) {
    Object.assign(this.input, group ? { type: "radio", name: group } : { type: "checkbox" });
    this.element = h("label", "tick", this.input, label);
  }

  get on(): boolean {
    return this.input.checked && !this.input.disabled;
  }
}

/** Lines that the user adds and removes. */
export class Lines<Line extends { element: HTMLElement }> {
  readonly all: Line[] = [];
  readonly element: HTMLElement;
  readonly #add: HTMLElement;
  readonly #noun: string;
  readonly #create: () => Line;

  /** noun has its article, as in "a filter". */
  constructor(noun: string, create: () => Line) {
    this.#noun = noun.replace(/^an? /, "");
    this.#create = create;
    const add = () => this.add().element.querySelector("select")?.focus();
    this.#add = button("btn ghost", add, icon("plus"), `Add ${noun}`);
    this.element = h("div", "form-lines", this.#add);
  }

  add(): Line {
    const line = this.#create();
    const remove = button("btn ghost icon", () => this.#remove(line), icon("x"));
    remove.ariaLabel = remove.title = `Remove this ${this.#noun}`;
    line.element.append(remove);
    this.all.push(line);
    this.#add.before(grouped(this.#noun, line.element));
    changed(this.element);
    return line;
  }

  #remove(line: Line): void {
    this.all.splice(this.all.indexOf(line), 1);
    line.element.remove();
    this.#add.focus();
    changed(this.element);
  }
}

export function changed(element: Element): void {
  element.dispatchEvent(new Event("input", { bubbles: true }));
}

export function grouped(label: string, element: HTMLElement): HTMLElement {
  return Object.assign(element, { role: "group", ariaLabel: label });
}

/** A label and its controls, for a .form-grid. Hiding the result hides both. */
export function formRow(label: string, ...controls: Child[]): HTMLElement {
  return grouped(label, h("div", "form-row", h("span", "", label), h("div", "form-line", ...controls)));
}

/** An example beside a field, which follows the page's zone. */
export function exampleNote(type: string): HTMLElement {
  const note = h("span", "meta", exampleOf(type));
  if (type === "TIMESTAMP") zone.addEventListener("change", () => setText(note, exampleOf(type)));
  return note;
}

/** How a value of a type is written. */
export function exampleOf(type: string): string {
  const examples: Record<string, string> = {
    TIMESTAMP: `as 2026-10-14 14:30, in ${zone.name}`,
    DATE: "as 2026-10-14",
    TIME: "as 14:30:00",
    BYTES: "in base64",
    ARRAY: "a JSON array",
    MAP: "a JSON object",
  };
  return examples[type.replace(/<.*/, "")] ?? "";
}
