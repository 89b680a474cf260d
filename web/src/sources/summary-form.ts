import { h } from "../dom";
import { Choice, formRow, Lines, type Option, plainOptions, TextField, Tick, wholeNumber } from "./controls";
import { FieldTicks } from "./field-ticks";
import { type Description, type Offered, offered } from "./source";

/** The part of the query form that groups rows: by which fields, into which aggregates and in which window. */
export class SummaryForm {
  readonly rows: HTMLElement[];
  readonly #groupBy: FieldTicks;
  readonly #aggregates: Lines<AggregateLine>;
  readonly #window = new WindowLine();
  readonly #windowed: boolean;

  constructor(source: Description) {
    const fields = offered(source);
    this.#windowed = source.kind === "stream";
    this.#groupBy = new FieldTicks(fields.filter(({ groups, pseudo }) => groups && !pseudo));
    this.#aggregates = new Lines("an aggregate", () => new AggregateLine(fields));
    this.#aggregates.add();
    this.rows = [formRow("Group by", this.#groupBy.element), formRow("Compute", this.#aggregates.element)];
    if (this.#windowed) this.rows.push(formRow("Window", this.#window.element));
  }

  read() {
    const groupBy = this.#groupBy.read();
    const aggregates = this.#aggregates.all.map((line) => line.read());
    return { groupBy, aggregates, window: this.#window.read(this.#windowed && groupBy.length > 0) };
  }
}

const rowCount = "COUNT(*)";
const numeric = /^(INTEGER|BIGINT|DOUBLE|DECIMAL)/;

class AggregateLine {
  readonly #function: Choice;
  readonly #field = new Choice("Of the column");
  readonly #keep = new Choice("Keep groups", [
    ["", "keep all groups"],
    ...[">", "≥", "<", "≤", "is"].map((name): Option => [name, `keep if ${name.replace("is", "=")}`]),
  ]);
  readonly #bound = new TextField("Bound", "number");
  readonly #fields: Offered[];
  readonly element: HTMLElement;

  constructor(fields: Offered[]) {
    this.#fields = fields;
    const functions = new Set(fields.flatMap(({ aggregates }) => aggregates));
    this.#function = new Choice("Function", plainOptions(rowCount, ...[...functions].sort()));
    for (const { element } of [this.#function, this.#field]) element.classList.add("mono");
    const parts = [this.#function, this.#field, this.#keep, this.#bound];
    this.element = h("div", "form-line", ...parts.map(({ element }) => element));
  }

  read() {
    const name = this.#function.value;
    const fields = this.#fields.filter(({ aggregates }) => aggregates.includes(name));
    this.#field.offer(plainOptions(...fields.map(({ ref }) => ref)));
    const field = fields[this.#field.select.selectedIndex];
    const isNumber = name.startsWith("COUNT") || (name !== "COLLECT_SET" && numeric.test(field?.type ?? ""));
    const operator = isNumber && this.#keep.value;
    this.#field.element.hidden = !field;
    this.#keep.element.hidden = !isNumber;
    this.#bound.element.hidden = !operator;
    return { function: name, field: field?.ref, having: operator ? { operator, values: [this.#bound.value] } : null };
  }
}

class WindowLine {
  readonly #type = new Choice("Kind of window", [
    ["", "None"],
    ["TUMBLING", "Tumbling"],
    ["HOPPING", "Hopping"],
    ["SESSION", "Session"],
  ]);
  readonly #size = new Span("Size", "1", "MINUTES");
  readonly #gap = new Span("Gap", "5", "MINUTES");
  readonly #advance = new Span("Advance", "10", "SECONDS");
  readonly #grace = new Span("Grace", "", "SECONDS");
  readonly #final = new Tick("Only when it closes");
  readonly #note = h("span", "meta", "A window needs a column to group by.");
  readonly element = h(
    "div",
    "form-line",
    ...[this.#type, this.#size, this.#gap, this.#advance, this.#grace, this.#final].map(({ element }) => element),
    this.#note,
  );

  read(possible: boolean) {
    const type = possible ? this.#type.value : "";
    const session = type === "SESSION";
    this.#type.select.disabled = !possible;
    this.#note.hidden = possible;
    this.#final.element.hidden = !type;
    const size = this.#size.read(!!type && !session) + this.#gap.read(session);
    const spans = { size, advance: this.#advance.read(type === "HOPPING"), grace: this.#grace.read(!!type) };
    return type ? { type, ...spans, final: this.#final.on } : null;
  }
}

class Span {
  readonly #count: TextField;
  readonly #unit: Choice;
  readonly element: HTMLElement;

  constructor(label: string, count: string, unit: string) {
    const units = ["MILLISECONDS", "SECONDS", "MINUTES", "HOURS", "DAYS"];
    this.#count = wholeNumber(label, count ? "" : "default", count);
    this.#unit = new Choice(
      `Unit of the ${label.toLowerCase()}`,
      units.map((one) => [one, one.toLowerCase()]),
      unit,
    );
    this.element = h("span", "row", h("span", "meta", label), this.#count.element, this.#unit.element);
  }

  read(shown: boolean): string {
    this.element.hidden = !shown;
    this.#count.input.disabled = !shown; // A field that is hidden must not keep the form from being sent.
    return shown && this.#count.value ? `${this.#count.value} ${this.#unit.value}` : "";
  }
}
