import { h, icon } from "../dom";
import type { Message, RunRequest, Status } from "../live/messages";
import type { Socket } from "../live/socket";
import { line } from "./command-result";
import type { Output } from "./host";
import { Repeats } from "./repeats";
import { type CellActions, Statement } from "./statement";

export type RunState = "running" | "live" | "lost" | Status;

export interface RunHost extends CellActions {
  /** The run's state has changed. */
  changed(): void;
}

const tickMs = 250;

/** The kinds of statement that can be repeated without writing anything. */
const repeatable = new Set(["pull", "push", "print", "session"]);

/** One run of one cell: its statements' results, in order. */
export class Run {
  readonly element = h("div", "stack");
  readonly sql: string;
  /** Resolves when nothing is left to start. Push queries may still be open. */
  readonly settled: Promise<RunState>;
  /** What the server wants a yes to, once the state is "unconfirmed". */
  readonly questions: string[] = [];
  readonly stop: () => void;
  state: RunState = "running";
  readonly #source: Pick<RunRequest, "sql" | "above" | "params"> & { connection: string };
  readonly #host: RunHost;
  readonly #statements = new Map<number, Statement>();
  readonly #repeats = new Repeats();
  readonly #ticker = setInterval(() => this.#tick(), tickMs);
  #settle: (state: RunState) => void = () => {};
  #abandoned = false;

  constructor(socket: Socket, request: RunRequest, host: RunHost) {
    this.sql = request.sql;
    this.#source = { connection: socket.connection, sql: request.sql, above: request.above, params: request.params };
    this.#host = host;
    this.settled = new Promise((resolve) => {
      this.#settle = resolve;
    });
    this.stop = socket.run(request, { receive: (message) => this.#receive(message), lost: () => this.#lose() });
  }

  get active(): boolean {
    return this.state === "running" || this.state === "live";
  }

  /** Stops the run, and tells its cell nothing more. */
  abandon(): void {
    this.#abandoned = true;
    this.stop();
    clearInterval(this.#ticker);
    for (const statement of this.#statements.values()) statement.dispose();
    this.#settle("stopped");
  }

  togglePause(): void {
    for (const statement of this.#statements.values()) statement.togglePause();
  }

  outputs(): Output[] {
    return [...this.#statements.values()].map((statement) => statement.output());
  }

  /** The text with every statement that writes blanked out, so that positions in it still hold. */
  queriesOnly(): string {
    let sql = this.sql;
    for (const { kind, span } of this.#statements.values()) {
      if (repeatable.has(kind)) continue;
      sql = sql.slice(0, span.from) + sql.slice(span.from, span.to).replace(/[^\n]/g, " ") + sql.slice(span.to);
    }
    return sql;
  }

  #receive(message: Message): void {
    if (this.#abandoned || message.type === "catalog") return;
    if (message.type === "confirm") this.questions.push(message.question);
    else if (message.type === "live") this.#enter("live", message.status);
    else if (message.type === "done") this.#finish(message.status);
    else this.#statementOf(message).receive(message);
    if (message.type === "result") this.#repeats.fold(message.result, this.#statementOf(message).element);
    if (message.type === "error" && message.error.span) this.#host.underline(message.error.span);
  }

  #statementOf(message: Message): Statement {
    let statement = this.#statements.get(message.statement);
    if (!statement) {
      const { kind, span } = "span" in message ? message : { kind: "", span: { from: 0, to: 0 } };
      statement = new Statement({ ...this.#source, statement: message.statement }, kind, span, this.#host);
      this.#statements.set(message.statement, statement);
      this.element.append(statement.element);
    }
    return statement;
  }

  #tick(): void {
    for (const statement of this.#statements.values()) statement.tick();
  }

  #lose(): void {
    if (this.#abandoned) return;
    if (this.#statements.size === 0) this.#statementOf({ type: "waiting", run: "", statement: 0 });
    for (const statement of this.#statements.values()) statement.lose();
    this.#finish("lost");
  }

  #finish(state: RunState): void {
    clearInterval(this.#ticker);
    if (state === "unconfirmed") this.element.append(line(icon("info", "dim"), "Not run: it needs a yes first"));
    this.#enter(state, state);
  }

  #enter(state: RunState, verdict: RunState): void {
    this.state = state;
    this.#host.changed();
    this.#settle(verdict);
  }
}
