import { button, type Child, h, icon } from "../dom";
import type { Batch } from "../live/messages";
import { unpack } from "../live/values";
import { type FunnelHost, FunnelView } from "./funnel-view";
import type { Report, Subject } from "./report";

/** Rows that are about to come need no explanation. */
const patienceMs = 700;
/** Rows that look wrong are asked about again when there are this many times as many. */
const recheckFactor = 4;

/** Decides when a cell shows its query's funnel: unasked while there are no rows, or briefly if they look wrong. */
export class CellFunnel {
  readonly element = h("div", "stack");
  readonly toggle = button("btn ghost small", () => this.#choose(this.#mode !== "full"), icon("circle-help"), "Funnel");
  readonly #view: FunnelView;
  readonly #more = button("btn ghost small", () => this.#choose(true), "Details");
  /** What the user has said, which holds over what the rows suggest. */
  #wanted?: boolean;
  #expecting = false;
  #overdue = false;
  #urgent = false;
  #rows = 0;
  /** The positions of the columns that have had no value yet. */
  #nulls?: number[];
  #final = false;
  #checkAtRows = 1;
  #timer?: number;

  constructor(subject: Subject, host: FunnelHost = {}) {
    const hide = Object.assign(
      button("btn ghost icon small", () => this.#choose(false), icon("x")),
      { ariaLabel: "Hide the funnel" },
    );
    this.#view = new FunnelView(subject, {
      ...host,
      hasRows: () => !this.#expecting || this.#rows > 0,
      reported: (report) => this.#reported(report),
      tools: [this.#more, hide],
    });
    this.#paint();
  }

  /** Starts to wait for the rows of a SELECT. */
  expectRows(sql: string): void {
    this.#expecting = true;
    this.#final = /\bEMIT\s+FINAL\b/i.test(sql);
    this.#timer = window.setTimeout(() => this.#giveUpWaiting(), patienceMs);
  }

  add({ rows }: Batch): void {
    const first = this.#rows === 0;
    this.#rows += rows.length;
    for (const row of rows) {
      if (this.#nulls?.length === 0) break;
      if (row.deleted) continue;
      const values = unpack(row.values);
      this.#nulls = (this.#nulls ?? [...values.keys()]).filter((column) => values[column] === null);
    }
    if (first) this.#paint();
    if (this.#rows < this.#checkAtRows) return;
    this.#checkAtRows = this.#rows * recheckFactor;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#check(), patienceMs);
  }

  /** whole says that the query gave all that it had. */
  end(whole: boolean): void {
    if (this.#rows > 0) return;
    clearTimeout(this.#timer);
    if (whole) this.#giveUpWaiting();
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  get #mode(): "hidden" | "brief" | "full" {
    if (this.#wanted ?? (this.#overdue && this.#rows === 0)) return "full";
    return this.#urgent && this.#wanted === undefined ? "brief" : "hidden";
  }

  #giveUpWaiting(): void {
    this.#overdue = true;
    this.#paint();
  }

  #check(): void {
    if (this.#wanted === undefined && (this.#final || this.#nulls?.length)) void this.#view.refresh();
  }

  #reported({ verdict, since }: Report): void {
    if (!since) this.#checkAtRows = Infinity;
    this.#urgent = verdict.urgent ?? false;
    this.#paint();
  }

  #choose(wanted: boolean): void {
    this.#wanted = wanted;
    this.#paint();
  }

  #paint(): void {
    const mode = this.#mode;
    const focused = document.activeElement;
    const losesFocus = mode === "hidden" ? this.#view.contains(focused) : mode === "full" && focused === this.#more;
    if (losesFocus) this.toggle.focus({ preventScroll: true });
    if (mode === "hidden") this.#view.remove();
    else if (!this.#view.parentNode) this.element.append(this.#view);
    this.#view.brief = mode === "brief";
    this.#more.hidden = mode !== "brief";
    this.toggle.ariaExpanded = String(mode === "full");
  }
}

/** Adds the funnel of a persistent query to the line that says that it was started. */
export function withFunnel([line, ...rest]: Child[], subject: Subject): Child[] {
  const funnel = new CellFunnel(subject);
  funnel.toggle.classList.add("funnel-toggle");
  if (line instanceof Element) line.append(funnel.toggle);
  return [line, ...rest, funnel.element];
}
