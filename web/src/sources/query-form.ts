import { button, h, icon, setText } from "../dom";
import { explorer } from "../explore/explorer";
import { InlineRun } from "../explore/inline-run";
import { section } from "../explore/parts";
import { sendToNotebook } from "../explore/to-notebook";
import { nameOf, spans } from "../notebook/start-from";
import type { Attrs } from "../results/host";
import { copyText } from "../transfer";
import { Choice, formRow, Lines, Tick, wholeNumber } from "./controls";
import { Draft } from "./draft";
import { FieldTicks } from "./field-ticks";
import { FilterLine, type Suggest } from "./filter-line";
import { type Description, type Offered, offered, typedRoute } from "./source";
import { SummaryForm } from "./summary-form";

/** Builds a query from choices, shows its KSQL and runs it. */
export class QueryForm {
  readonly element: HTMLElement;
  readonly #form: HTMLFormElement;
  readonly #source: Description;
  readonly #run: InlineRun;
  readonly #draft = new Draft(
    () => typedRoute(this.#source, "query"),
    () => this.#read(),
  );
  readonly #rows = new Tick("Rows", "result");
  readonly #summarised = new Tick("A summary", "result");
  readonly #pull = new Tick("Pull", "delivery");
  readonly #push = new Tick("Push", "delivery");
  readonly #start: Choice;
  readonly #startPart: HTMLElement;
  readonly #deliveryNote = h("span", "meta");
  readonly #limitNote = h("span", "meta");
  /** A summary has its own, since its limit counts updates and would stop it short. */
  readonly #limits = { rows: wholeNumber("Limit", "none", "100"), summary: wholeNumber("Limit", "none") };
  readonly #columns: FieldTicks;
  readonly #columnsRow: HTMLElement;
  readonly #filters: Lines<FilterLine>;
  readonly #summary: SummaryForm;

  /** shared is for a cluster, on which a stream is not read from its beginning unasked. */
  constructor(source: Description, shared: boolean, suggest: Suggest) {
    const fields = offered(source);
    const onTable = source.kind === "table";
    const starts = ["earliest", "latest", ...(onTable ? [] : spans)];
    this.#source = source;
    this.#run = new InlineRun(source.name);
    this.#start = new Choice(
      "Start from",
      starts.map((from) => [from, nameOf(from, onTable)]),
      shared && !onTable ? "latest" : "",
    );
    this.#startPart = h("span", "row", h("span", "meta", "from"), this.#start.element);
    this.#columns = new FieldTicks(fields);
    this.#columnsRow = formRow("Columns", this.#columns.element, h("span", "meta", "With none ticked, all of them."));
    this.#filters = new Lines("a filter", () => new FilterLine(fields, suggest));
    this.#summary = new SummaryForm(source);
    this.#rows.input.checked = this.#pull.input.checked = true;
    this.#summarised.input.disabled = !!source.noSummary;

    this.#form = h("form", "detail-columns form-and-ksql", section("Choose", [], this.#choices()), this.#written());
    this.element = h("div", "", this.#form, this.#run.element);
    this.#form.addEventListener("input", () => this.update());
    this.#form.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#use((sql, attrs) => this.#run.run(sql, attrs));
    });
    this.#read();
  }

  update(): void {
    this.#read();
    this.#draft.touch();
  }

  dispose(): void {
    this.#run.dispose();
  }

  #choices(): HTMLElement {
    const { noSummary } = this.#source;
    const either = (...ticks: Tick[]) => h("span", "either", ...ticks.map(({ element }) => element));
    return h(
      "div",
      "form-grid",
      formRow("Show", either(this.#rows, this.#summarised), noSummary && h("span", "meta", noSummary)),
      this.#columnsRow,
      ...this.#summary.rows,
      formRow("Filters", this.#filters.element),
      formRow("Run as", either(this.#pull, this.#push), this.#startPart, this.#deliveryNote),
      formRow("Limit", this.#limits.rows.element, this.#limits.summary.element, this.#limitNote),
    );
  }

  #written(): HTMLElement {
    const run = this.#draft.guard(h("button", "btn primary needs-link", icon("play"), "Run"));
    const stop = button("btn", () => this.#run.stop(), icon("square"), "Stop");
    stop.hidden = true;
    this.#run.addEventListener("state", () => {
      if (!this.#run.active && stop === document.activeElement) run.focus();
      stop.hidden = !this.#run.active;
    });
    const keep = () => this.#use((text, attrs) => sendToNotebook(this.#source.name, [{ text, attrs }]));
    const copy = () => this.#use((sql) => copyText(sql, "the query"));
    const actions = h(
      "div",
      "form-line",
      run,
      stop,
      !explorer().filesReadOnly && this.#draft.guard(button("btn", keep, icon("notebook-text"), "Add to a notebook")),
      this.#draft.guard(button("btn ghost", copy, icon("copy"), "Copy")),
    );
    return section("KSQL", [], this.#draft.element, actions);
  }

  async #use(action: (sql: string, attrs: Attrs) => unknown): Promise<void> {
    const attrs: Attrs = this.#push.on ? { from: this.#start.value } : {};
    const sql = this.#form.reportValidity() && (await this.#draft.write());
    if (sql) action(sql, attrs);
  }

  /** Fits the controls to what has been chosen, and returns that. */
  #read() {
    const summarised = this.#summarised.on;
    const push = this.#readDelivery(summarised);
    const usable = (field: Offered) => (summarised ? field.inSummary : push || field.inPull);
    this.#columnsRow.hidden = summarised;
    for (const row of this.#summary.rows) row.hidden = !summarised;
    return {
      columns: summarised ? [] : this.#columns.read(usable),
      filters: this.#filters.all.map((line) => line.read(usable)),
      summary: summarised ? this.#summary.read() : null,
      push,
      limit: this.#readLimit(summarised),
    };
  }

  #readDelivery(summarised: boolean): boolean {
    const noPull = this.#source.noPull ?? (summarised ? "A summary is kept up to date, so it is pushed." : "");
    this.#pull.input.disabled = !!noPull;
    this.#push.input.checked ||= !!noPull;
    const push = this.#push.on;
    this.#startPart.hidden = !push;
    setText(this.#deliveryNote, noPull || (push ? "Goes on as rows arrive." : "Reads what is there now, and ends."));
    return push;
  }

  #readLimit(summarised: boolean): number | null {
    const { input } = summarised ? this.#limits.summary : this.#limits.rows;
    for (const limit of Object.values(this.#limits))
      limit.element.hidden = limit.input.disabled = limit.input !== input;
    setText(this.#limitNote, summarised || (this.#push.on && this.#source.kind === "table") ? "updates" : "rows");
    return input.value && input.validity.valid ? input.valueAsNumber : null;
  }
}
