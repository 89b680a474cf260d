import { messageOf } from "../api";
import { cause } from "../cause";
import { button, type Child, fill, fillIfChanged, h, icon } from "../dom";
import { notice } from "../notice";
import { Drawing } from "./drawing";
import type { CellPlan, QueryPlan } from "./plan";
import { baseOf, fetchPlan, type Subject } from "./subject";
import { watch } from "./watch";

/**
 * A query's plan: `new PlanView({ connection, query: id })`, or `{ connection, sql }`. It asks for nothing until it is
 * in the page, and follows the query's counts only while it is. It fills a height that it is given, or takes its own.
 */
export class PlanView extends HTMLElement {
  readonly #chooser = h("div");
  readonly #trouble = h("div", "plan-remarks");
  readonly #remarks = h("div", "plan-remarks");
  readonly #body = h("div", "plan-body", h("div", "placeholder"), h("div", "placeholder"));
  readonly #text = h("div", "plan-text");
  readonly #sentence = h("span", "meta");
  readonly #toggle = button(
    "btn ghost small end",
    () => this.#showText(this.#text.hidden === true),
    icon("file-text"),
    "EXPLAIN text",
  );
  readonly #foot = h("div", "row plan-foot", this.#sentence, this.#toggle);
  #subject: Subject;
  #statement = 0;
  #asked = 0;
  #since?: number;
  #plan?: QueryPlan;
  #drawing?: Drawing;
  #watching?: AbortController;

  constructor(subject: Subject) {
    super();
    this.#subject = subject;
    this.#text.hidden = this.#foot.hidden = true;
    this.#text.tabIndex = 0;
    this.#text.role = "group";
    this.#text.ariaLabel = "EXPLAIN text";
    this.append(this.#chooser, this.#trouble, this.#remarks, this.#body, this.#text, this.#foot);
  }

  connectedCallback(): void {
    if (this.#plan) this.#watch();
    else void this.#load();
  }

  disconnectedCallback(): void {
    this.#watching?.abort();
  }

  /** Draws a cell's text afresh. What is on show stays until there is something to replace it. */
  show(subject: Subject): void {
    this.#subject = subject;
    void this.#load();
  }

  get #query(): string | undefined {
    return this.#subject.query ?? this.#plan?.queryId;
  }

  async #load(): Promise<void> {
    const turn = ++this.#asked;
    this.ariaBusy = "true";
    const reply = await fetchPlan(this.#subject, this.#statement).catch(
      (error): Partial<CellPlan> => ({ error: { message: messageOf(error) } }),
    );
    if (turn !== this.#asked) return;
    this.ariaBusy = null;
    this.#offer(reply);
    fill(this.#trouble, !reply.plan && this.#noPlan(reply));
    if (reply.plan) this.#draw(reply.plan);
    else if (!this.#plan) fill(this.#body);
  }

  #noPlan({ error }: Partial<CellPlan>): HTMLElement {
    if (!error) return notice("info", { title: "The query has ended, so the server has no plan of it" });
    return notice("warning", {
      title: error.message,
      detail: [error.hint && `Hint: ${error.hint}`, this.#plan && "The plan below is an earlier one."]
        .filter(Boolean)
        .join("\n"),
      action: button("btn", () => this.#load(), icon("refresh-cw"), "Retry"),
    });
  }

  #offer({ queries = [], statement }: Partial<CellPlan>): void {
    const focused = this.#chooser.matches(":focus-within");
    if (queries.length < 2 || this.#subject.statement !== undefined) {
      fill(this.#chooser);
      return;
    }
    const select = h("select", "", ...queries.map((one) => new Option(one.label, `${one.statement}`)));
    select.value = `${statement}`;
    select.addEventListener("change", () => {
      this.#statement = Number(select.value);
      void this.#load();
    });
    fill(
      this.#chooser,
      h("label", "row plan-chooser", "Query", h("span", "field small", select, icon("chevron-down"))),
    );
    if (focused) select.focus();
  }

  #draw(plan: QueryPlan): void {
    const { steps, warnings = [], notes = [] } = plan;
    const redrawn = JSON.stringify(steps) !== JSON.stringify(this.#plan?.steps); // Else the selection and the zoom stay.
    this.#plan = plan;
    if (redrawn) {
      const context = { base: baseOf(this.#subject), started: this.#query !== undefined };
      this.#drawing = steps.length > 0 ? new Drawing(steps, context) : undefined;
      fill(this.#body, this.#drawing?.element);
    }
    fill(
      this.#remarks,
      ...warnings.map((title) => notice("warning", { title })),
      ...notes.map((note) => h("p", "meta", icon("info"), note)),
    );
    fill(this.#text, ...titled("Execution plan", plan.executionPlan), ...titled("Topology", plan.topology));
    this.#foot.hidden = !this.#drawing;
    this.#showText(!this.#drawing || this.#toggle.ariaPressed === "true");
    this.#say("");
    this.#watch();
  }

  #showText(shown: boolean): void {
    this.#text.hidden = !shown;
    this.#body.hidden = shown;
    this.#toggle.ariaPressed = String(shown && this.#drawing !== undefined);
  }

  #watch(): void {
    const [drawing, query] = [this.#drawing, this.#query];
    this.#watching?.abort();
    if (!drawing || query === undefined || !this.isConnected) return;
    this.#watching = new AbortController();
    const changed = (sentence: string, trouble: string) => {
      drawing.paint();
      this.#say(sentence, trouble);
      this.#noteStart(drawing.figures.latest?.since);
    };
    const watched = { subject: this.#subject, query, figures: drawing.figures, changed };
    watch({ ...watched, onShow: () => this.checkVisibility() }, this.#watching.signal);
  }

  /** A query that starts again may have been replaced by one with other steps. */
  #noteStart(since?: number): void {
    const again = this.#since !== undefined && since !== undefined && since !== this.#since;
    this.#since = since ?? this.#since;
    if (again) void this.#load();
  }

  #say(sentence: string, trouble = ""): void {
    fillIfChanged(
      this.#sentence,
      sentence && `${sentence} `,
      trouble ? cause(trouble) : "Select a step to see its columns.",
    );
  }
}

function titled(title: string, text: string): Child[] {
  return [h("b", "", title), text.trim() ? h("pre", "", text.trimEnd()) : h("p", "dim", "Not reported")];
}

customElements.define("ksql-plan", PlanView);
