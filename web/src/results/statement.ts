import { button, fill, h, icon, setText } from "../dom";
import { counted, duration } from "../format";
import type { Ending, Failure, Header, Message, Notice, Result, Span } from "../live/messages";
import { Notices, notice } from "../notice";
import { commandOutput, commandResult, line } from "./command-result";
import type { Output, ResultHost } from "./host";
import { type Outcome, type QueryContext, QueryResult } from "./query-result";

/** What a statement's result can ask of its cell. */
export interface CellActions extends ResultHost {
  /** Runs the cell's queries again, and none of its statements that write. */
  requery(from?: "earliest"): void;
}

type Source = NonNullable<QueryContext["source"]>;

/** The result of one statement, from its start to its end. */
export class Statement {
  readonly element: HTMLElement;
  readonly kind: string;
  readonly span: Span;
  readonly #source: Source;
  readonly #sql: string;
  readonly #cell: CellActions;
  readonly #startedAt = performance.now();
  readonly #doing = h("span", "", "Running");
  readonly #elapsed = h("span");
  readonly #body = h("div", "stack", line(icon("loader-circle", "dim"), this.#doing, this.#elapsed));
  readonly #notices = new Notices(h("div", "stack"));
  #query?: QueryResult;
  #open = true;
  #said: Omit<Output, "kind"> = { texts: [], tables: [] };

  constructor(source: Source, kind: string, span: Span, cell: CellActions) {
    this.#source = source;
    this.#sql = source.sql;
    this.kind = kind;
    this.span = span;
    this.#cell = cell;
    this.element = h("div", "stack statement", this.#body, this.#notices.element);
  }

  receive(message: Message): void {
    if (message.type === "rows") this.#query?.add(message.batch);
    else if (message.type === "waiting") setText(this.#doing, "Waiting for the server");
    else if (message.type === "result") this.#answer(message.result);
    else if (message.type === "header") this.#begin(message.header);
    else if (message.type === "notice") this.#warn(message.notice);
    else if (message.type === "ended") this.#end(message.ending);
    else if (message.type === "error") this.#fail(message.error);
    else if (message.type === "skipped") this.#skip();
  }

  tick(): void {
    if (!this.#open) return;
    if (this.#query) this.#query.tick();
    else setText(this.#elapsed, this.#took());
  }

  togglePause(): void {
    if (this.#open) this.#query?.togglePause();
  }

  output(): Output {
    return { kind: this.kind, ...this.#said, ...(this.#query && { tables: [this.#query.snapshot()] }) };
  }

  dispose(): void {
    this.#query?.dispose();
  }

  /** The link went before the statement ended. */
  lose(): void {
    if (!this.#open) return;
    this.#close("lost");
    const parts = this.#query
      ? {
          title: "The query was lost",
          detail: "The link to the workbench broke, so these rows are no longer updated.",
          action: button("btn", () => this.#cell.requery(), icon("play"), "Run again"),
        }
      : { title: "No answer came", detail: "The link to the workbench broke. The statement may or may not have run." };
    this.#notices.show("ending", notice("warning", { icon: "unplug", ...parts }));
  }

  #answer(result: Result): void {
    this.#open = false;
    this.#said = commandOutput(result);
    fill(this.#body, ...commandResult(result, this.#took()));
  }

  #begin(header: Header): void {
    this.#query = new QueryResult(header, {
      cell: this.#cell,
      startedAt: this.#startedAt,
      fromBeginning: () => this.#cell.requery("earliest"),
      source: this.kind === "pull" ? this.#source : undefined,
    });
    fill(this.#body, this.#query.element);
  }

  #warn({ kind, message, count }: Notice): void {
    const parts =
      kind === "skipped" && count
        ? { title: `${counted(count, "record")} skipped`, detail: message }
        : { title: message };
    this.#notices.show(kind, notice("warning", parts));
  }

  #end({ reason, message }: Ending): void {
    this.#close(reason);
    if (!this.#query) fill(this.#body, line(icon("square", "dim"), message ?? "Stopped", this.#took()));
    else if (message) this.#notices.show("ending", notice(reason === "cut" ? "warning" : "info", { title: message }));
  }

  #fail({ message, hint, span }: Failure): void {
    this.#close("failed");
    this.#said = { ...this.#said, message, failed: true };
    const at = (span ?? this.span).from;
    const place = span ? position(this.#sql, at) : at > 0 && `Statement at ${position(this.#sql, at).toLowerCase()}`;
    const aside = place && button("place", () => this.#cell.reveal(at), place);
    this.#notices.show("ending", notice("error", { title: message, aside, detail: hint && `Hint: ${hint}` }));
  }

  #skip(): void {
    this.#open = false;
    this.#said.message = "Skipped";
    const [firstLine] = this.#sql.slice(this.span.from, this.span.to).split("\n", 1);
    fill(this.#body, h("div", "result row dim", icon("skip-forward"), "Skipped", h("code", "clip", firstLine)));
  }

  #close(outcome: Outcome): void {
    this.#open = false;
    if (this.#query) this.#query.end(outcome);
    else fill(this.#body);
  }

  #took(): string {
    return duration(performance.now() - this.#startedAt);
  }
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `Line ${lines.length}, column ${[...(lines.at(-1) ?? "")].length + 1}`;
}
