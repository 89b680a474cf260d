import { fill, h, icon, setText } from "../dom";
import { preview as oneLine, shown } from "../grid/values";
import type { Choices } from "./choices";
import type { Cell, FileColumn, Preview, TargetColumn } from "./messages";

const numeric = /INT|DOUBLE|DECIMAL/;

/** Brings a column's controls up to date, without replacing them. */
type Update = (column: FileColumn, target?: TargetColumn) => void;

/** The file's first rows, each column under the controls that say where it goes. */
export class Sheet {
  readonly #element: HTMLElement;
  readonly #choices: Choices;
  readonly #body = h("tbody");
  #updates: Update[] = [];
  /** What the controls were built for. They stay while it does, and so does the focus. */
  #builtFor = "";

  constructor(element: HTMLElement, choices: Choices) {
    this.#element = element;
    this.#choices = choices;
  }

  clear(): void {
    this.#builtFor = "";
    fill(this.#element);
  }

  show(preview: Preview): void {
    const [columns, into] = [preview.columns ?? [], preview.into ?? []];
    if (columns.length === 0) {
      this.clear();
      return;
    }
    const shape = JSON.stringify([columns.map(({ name }) => name), this.#choices.creates || into]);
    if (shape !== this.#builtFor) this.#build(columns, into);
    this.#builtFor = shape;
    for (const [i, column] of columns.entries()) {
      this.#updates[i]?.(
        column,
        into.find(({ name }) => name === column.into),
      );
    }
    const rows = (preview.shown ?? []).map(({ line, cells }) => {
      const unsplit = h("td", "danger", "This row cannot be split into the columns");
      unsplit.colSpan = columns.length;
      const values = cells?.map((cell, i) => cellView(cell, columns[i]?.into === "" && !columns[i]?.time));
      return h("tr", "", h("th", "", String(line)), ...(values ?? [unsplit]));
    });
    fill(this.#body, ...rows);
  }

  #build(columns: FileColumn[], into: TargetColumn[]): void {
    this.#updates = [];
    const names = columns.map(({ name }) => h("th", "", name || '""'));
    const controls = columns.map(({ name }) => (this.#choices.creates ? this.#declare(name) : this.#map(name, into)));
    const head = h("thead", "", h("tr", "", h("th", "", "Line"), ...names), h("tr", "", h("td"), ...controls));
    fill(this.#element, h("table", "", head, this.#body));
  }

  #map(name: string, into: TargetColumn[]): HTMLElement {
    const select = h(
      "select",
      "mono",
      new Option("Leave out", ""),
      ...into.map((one) => new Option(one.name, one.name)),
    );
    select.ariaLabel = `Column for ${name}`;
    select.addEventListener("change", () => this.#choices.change(name, { into: select.value }));
    const [type, role] = [h("span"), h("b")];
    this.#updates.push((column, target) => {
      select.value = column.into;
      setText(type, target?.type ?? "");
      setText(role, `${target?.key ? " KEY" : ""}${column.time ? " TIME" : ""}`);
    });
    return h("td", "", h("span", "field small", select, icon("chevron-down")), h("span", "type clip", type, role));
  }

  #declare(name: string): HTMLElement {
    const [into, type, key] = [`Name for ${name}`, `Type of ${name}`, `${name} is a key`].map((label) =>
      Object.assign(h("input", "mono"), { ariaLabel: label, autocomplete: "off", spellcheck: false }),
    ) as [HTMLInputElement, HTMLInputElement, HTMLInputElement];
    into.placeholder = "Left out";
    type.setAttribute("list", "import-types");
    key.type = "checkbox";
    into.addEventListener("change", () => this.#choices.change(name, { into: into.value.trim() }));
    type.addEventListener("change", () => this.#choices.change(name, { type: type.value.trim() }));
    key.addEventListener("change", () => this.#choices.change(name, { key: key.checked }));
    this.#updates.push((column, target) => {
      if (into !== document.activeElement) into.value = column.into;
      if (type !== document.activeElement) type.value = target?.type ?? "";
      type.title = type.value;
      type.disabled = key.disabled = !target;
    });
    const field = (input: HTMLElement) => h("span", "field small", input);
    return h("td", "", field(into), field(type), h("label", "row meta", key, "Key"));
  }
}

function cellView({ text, kind = "", fault }: Cell, leftOut: boolean): HTMLElement {
  const value = text === null ? h("span", "null", "NULL") : oneLine(shown({ name: "", type: kind }, text), 80) || '""';
  const cell = h("td", fault ? "bad" : leftOut ? "dim" : "", fault && icon("circle-x"), value);
  cell.classList.toggle("number", numeric.test(kind));
  cell.title = fault ?? text ?? "";
  return cell;
}
