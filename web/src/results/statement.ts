import { button, fill, h, icon, setText } from "../dom";
import { counted, duration } from "../format";
import { CellFunnel, withFunnel } from "../funnel/cell-funnel";
import type { Answer, Ask, Ending, Failure, Header, Message, Notice, Plan, Result, Span } from "../live/messages";
import { Notices, notice } from "../notice";
import type { QueryPlan } from "../plan/plan";
import { explained, withPlanTab } from "../plan/result-tabs";
import { choose } from "../shell/confirm";
import { commandOutput, commandResult, line } from "./command-result";
import { failureView } from "./failure";
import type { Output, ResultHost } from "./host";
import { type Outcome, type QueryContext, QueryResult } from "./query-result";
import { planView, questionOf } from "./questions";

/** What a statement's result can ask of its run. */
export interface StatementHost extends ResultHost {
  source: NonNullable<QueryContext["source"]>;
  answer(ask: number, answer: Answer): void;
  /** Starts the cell's live queries again, from the beginning. */
  fromBeginning(): void;
  /** Starts the cell's lost queries again. */
  recover(): void;
}

export interface Opening {
  /** The server's run whose messages are for this statement. */
  run: string;
  kind: string;
  span: Span;
  uses?: string[];
}

/** The result of one statement, from its start to its end. */
export class Statement {
  readonly element: HTMLElement;
  readonly opening: Opening;
  /** How it ended, once it has. */
  outcome?: Outcome | "skipped";
  readonly #host: StatementHost;
  readonly #doing = h("span", "", "Running");
  readonly #elapsed = h("span");
  readonly #body = h("div", "stack", line(icon("loader-circle", "dim"), this.#doing, this.#elapsed));
  readonly #notices = new Notices(h("div", "stack"));
  #startedAt = performance.now();
  #query?: QueryResult;
  #asking?: AbortController;
  #declined?: Plan;
  #said: Omit<Output, "kind"> = { texts: [], tables: [] };

  constructor(opening: Opening, host: StatementHost) {
    this.opening = opening;
    this.#host = host;
    this.element = h("div", "stack statement", this.#body, this.#notices.element);
  }

  get isQuery(): boolean {
    return ["pull", "push", "print"].includes(this.opening.kind);
  }

  /** It is a push query or PRINT that has not ended. */
  get streaming(): boolean {
    return this.isQuery && this.opening.kind !== "pull" && !this.outcome;
  }

  /** It is a SELECT whose result a new value of the parameter would change. One that was stopped stays so. */
  dependsOn(param: string): boolean {
    const { kind, uses = [] } = this.opening;
    const halted = this.outcome === "stopped" || this.outcome === "lost" || this.outcome === "skipped";
    return (kind === "pull" || kind === "push") && !halted && uses.includes(param.toLowerCase());
  }

  /** A result stops at once. The server's word for it would come behind all the rows that are on their way. */
  stop(): void {
    if (this.#query && !this.outcome) this.#close("stopped");
  }

  receive(message: Message): void {
    if (this.outcome === "stopped" && message.type !== "error") return;
    if (message.type === "rows") this.#query?.add(message.batch);
    else if (message.type === "waiting" && !this.#asking) setText(this.#doing, "Waiting for the server");
    else if (message.type === "ask") void this.#ask(message);
    else if (message.type === "result") this.#answer(message.result, message.graph);
    else if (message.type === "header") this.#begin(message.header);
    else if (message.type === "notice") this.#note(message.notice);
    else if (message.type === "ended") this.#end(message.ending);
    else if (message.type === "error") this.#fail(message.error);
    else if (message.type === "skipped") this.#skip();
  }

  tick(): void {
    if (this.outcome) return;
    if (this.#query) this.#query.tick();
    else setText(this.#elapsed, this.#asking ? "" : this.#took());
  }

  togglePause(): void {
    this.#query?.togglePause();
  }

  output(): Output {
    return { kind: this.opening.kind, ...this.#said, ...(this.#query && { tables: [this.#query.snapshot()] }) };
  }

  dispose(): void {
    this.#asking?.abort();
    this.#query?.dispose();
  }

  /** The link went before the statement ended. */
  lose(): void {
    if (this.outcome) return;
    this.#close("lost");
    const parts = this.isQuery
      ? {
          title: "The query was lost",
          detail: "The link to the workbench broke, so these rows are no longer updated.",
          action: button("btn", this.#host.recover, icon("play"), "Run again"),
        }
      : { title: "No answer came", detail: "The link to the workbench broke. The statement may or may not have run." };
    this.#notices.show("ending", notice("warning", { icon: "unplug", ...parts }));
  }

  async #ask(ask: Ask): Promise<void> {
    this.#asking = new AbortController();
    setText(this.#doing, "Waiting for your answer");
    this.element.scrollIntoView({ block: "nearest" });
    const answer = await choose({ ...questionOf(ask), signal: this.#asking.signal });
    if (answer === "no" && "plan" in ask) this.#declined = ask.plan;
    this.#asking = undefined;
    this.#startedAt = performance.now();
    setText(this.#doing, "Running");
    this.#host.answer(ask.ask, answer);
  }

  #answer(result: Result, plan?: QueryPlan): void {
    this.outcome = "complete";
    this.#said = commandOutput(result);
    const { source } = this.#host;
    const { connection } = source;
    let parts = commandResult(result, this.#took(), this.#host);
    if (result.queryId) parts = withFunnel(parts, { connection, query: result.queryId });
    if (plan) parts = explained(parts, { connection, plan });
    else if (result.queryId) parts = withPlanTab(parts, { connection, query: result.queryId });
    else if (this.opening.kind === "persistent") parts = withPlanTab(parts, source);
    fill(this.#body, ...parts);
  }

  #begin(header: Header): void {
    const host = this.#host;
    const { asTable } = header;
    this.#notices.clear("held");
    this.#query = new QueryResult(header, {
      cell: host,
      startedAt: this.#startedAt,
      fromBeginning: host.fromBeginning,
      source: this.opening.kind === "pull" ? host.source : undefined,
      plan: this.opening.kind === "print" ? undefined : { ...host.source, from: header.from, query: header.queryId },
      funnel: this.#funnelOf(header),
      makeTable: asTable ? () => host.addBelow(asTable, "edit") : undefined,
    });
    fill(this.#body, this.#query.element);
  }

  #funnelOf({ queryId, sources, from }: Header): CellFunnel | undefined {
    if (!queryId) return undefined;
    const { source, fromBeginning, replacer } = this.#host;
    const { span } = this.opening;
    const funnel = new CellFunnel(
      { connection: source.connection, query: queryId, sources },
      {
        fromBeginning: from === "earliest" ? undefined : fromBeginning,
        replacer: (old, to) => replacer?.(span, old, to),
      },
    );
    funnel.expectRows(source.sql.slice(span.from, span.to));
    return funnel;
  }

  #note({ kind, message, count }: Notice): void {
    const skipped =
      kind === "skipped" && count ? { title: `${counted(count, "record")} skipped`, detail: message } : {};
    const held = kind === "held" ? { title: "Nothing has arrived yet", detail: message } : {};
    const shown =
      kind === "format" ? h("div", "result meta", message) : notice("warning", { title: message, ...skipped, ...held });
    this.#notices.show(kind, shown);
  }

  #end({ reason, message }: Ending): void {
    this.#close(reason);
    if (this.#query) {
      if (message) this.#notices.show("ending", notice(reason === "cut" ? "warning" : "info", { title: message }));
      return;
    }
    this.#said.message = message ?? "Stopped";
    const plan = this.#declined;
    fill(this.#body, line(icon("square", "dim"), this.#said.message, this.#took()), plan && planView(plan));
  }

  #fail(failure: Failure): void {
    this.#close("failed");
    this.#said = { ...commandOutput(failure), failed: true };
    this.#notices.show("ending", failureView(failure, this.#host.source.sql, this.opening.span, this.#host));
  }

  #skip(): void {
    this.outcome = "skipped";
    this.#said.message = "Skipped";
    const { from, to } = this.opening.span;
    const [firstLine] = this.#host.source.sql.slice(from, to).split("\n", 1);
    fill(this.#body, h("div", "result row dim", icon("skip-forward"), "Skipped", h("code", "clip", firstLine)));
  }

  #close(outcome: Outcome): void {
    this.outcome = outcome;
    this.#asking?.abort();
    this.#notices.clear("held");
    if (this.#query) this.#query.end(outcome);
    else fill(this.#body);
  }

  #took(): string {
    return duration(performance.now() - this.#startedAt);
  }
}
