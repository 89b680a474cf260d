import { h, icon } from "../dom";
import type { Message, Param, RunRequest, Status } from "../live/messages";
import type { Socket } from "../live/socket";
import { line } from "./command-result";
import type { Output, ResultHost } from "./host";
import { Repeats } from "./repeats";
import { type Opening, Statement } from "./statement";

export type RunState = "running" | "live" | "lost" | Status;

export interface RunHost extends ResultHost {
  socket: Socket;
  params(): Param[];
  /** The run's state has changed. */
  changed(): void;
}

type Choice = (statement: Statement) => boolean;

const tickMs = 250;
/** How long a restarted query keeps the height of its last result, so that the page does not jump. */
const steadyMs = 400;

/** One run of one cell: its statements' results, in order. Its queries can be restarted one by one. */
export class Run {
  readonly element = h("div", "stack");
  /** Resolves when nothing is left to start. Push queries may still be open. */
  readonly settled: Promise<RunState>;
  /** What the server wants a yes to before anything runs. */
  readonly questions: string[] = [];
  state: RunState = "running";
  readonly #host: RunHost;
  readonly #statements = new Map<number, Statement>();
  readonly #repeats = new Repeats();
  /** The server's runs that are not done: the first, and one for each restart. */
  readonly #open = new Map<string, "running" | "live">();
  readonly #first: string;
  /** Restarts that were asked for while some statements had yet to start. */
  #overdue: Choice[] = [];
  #request: RunRequest;
  #ticker?: number;
  #settle: (state: RunState) => void = () => {};
  #abandoned = false;

  constructor(request: RunRequest, host: RunHost) {
    this.#request = request;
    this.#host = host;
    this.settled = new Promise((resolve) => {
      this.#settle = resolve;
    });
    this.#first = this.#send(request);
  }

  get active(): boolean {
    return this.#open.size > 0;
  }

  stop(): void {
    for (const run of this.#open.keys()) this.#host.socket.stop(run);
    for (const statement of this.#statements.values()) statement.stop();
  }

  /** Stops the run, and tells its cell nothing more. */
  abandon(): void {
    this.#abandoned = true;
    this.stop();
    clearInterval(this.#ticker);
    for (const statement of this.#statements.values()) statement.dispose();
    this.#settle("stopped");
  }

  /** Starts some queries again, with the cell's present parameters and start. The other statements are left alone. */
  restart(chosen: Choice): void {
    if (this.#abandoned || this.#host.socket.lost) return;
    this.#request = { ...this.#request, params: this.#host.params(), from: this.#host.attrs().from ?? "" };
    if (this.#open.get(this.#first) === "running") this.#overdue.push(chosen);
    for (const [index, statement] of this.#statements) if (chosen(statement)) this.#restartAt(index);
  }

  togglePause(): void {
    for (const statement of this.#statements.values()) statement.togglePause();
  }

  outputs(): Output[] {
    return [...this.#statements.values()].map((statement) => statement.output());
  }

  #restartAt(statement: number): void {
    this.#send({ ...this.#request, restart: { run: this.#first, statement } });
    this.#update("ok");
  }

  #send(request: RunRequest): string {
    const run = this.#host.socket.run(request, {
      receive: (message) => this.#abandoned || this.#receive(message),
      lost: () => this.#abandoned || this.#lose(run),
    });
    this.#open.set(run, "running");
    this.#ticker ??= window.setInterval(() => this.#tick(), tickMs);
    return run;
  }

  #receive(message: Message): void {
    if (message.type === "confirm") this.questions.push(message.question);
    else if (message.type === "live" || message.type === "done")
      this.#advance(message.run, message.type, message.status);
    else if (message.type === "started") this.#start(message.statement, message);
    else if (message.type !== "catalog") this.#pass(message);
  }

  #start(index: number, opening: Opening): void {
    const again = this.#statements.has(index);
    const statement = this.#place(index, opening);
    if (!again && this.#overdue.some((chosen) => chosen(statement))) this.#restartAt(index);
  }

  #pass(message: Message): void {
    const { run, statement: index } = message;
    const opening = "span" in message ? message : { run, kind: "", span: { from: 0, to: 0 } };
    const shown = this.#statements.get(index);
    if (shown && Number(run) < Number(shown.opening.run)) return; // The last words of a query that has been restarted.
    const statement = shown?.opening.run === run ? shown : this.#place(index, opening);
    statement.receive(message);
    if (message.type === "result") this.#repeats.fold(message.result, statement.element);
    if (message.type === "error" && message.error.span) this.#host.underline(message.error.span);
  }

  #place(index: number, opening: Opening): Statement {
    const host = this.#host;
    const { sql, above, params } = this.#request;
    const statement = new Statement(opening, {
      ...host,
      source: { connection: host.socket.connection, sql, statement: index, above, params },
      answer: (ask, answer) => host.socket.answer(opening.run, ask, answer),
      recover: () => this.restart((other) => other.isQuery && other.outcome === "lost"),
      fromBeginning: () => {
        host.setAttrs({ from: "earliest" });
        this.restart((other) => other.streaming);
      },
    });
    const previous = this.#statements.get(index);
    this.#statements.set(index, statement);
    if (previous) this.#replace(previous, statement.element);
    else this.element.append(statement.element);
    return statement;
  }

  #replace(previous: Statement, element: HTMLElement): void {
    if (previous.element.contains(document.activeElement))
      this.element.closest<HTMLElement>(".cell")?.focus({ preventScroll: true });
    if (previous.outcome === "failed") this.#host.underline(null);
    element.style.minHeight = `${previous.element.offsetHeight}px`;
    setTimeout(() => element.style.removeProperty("min-height"), steadyMs);
    previous.element.replaceWith(element);
    previous.dispose();
  }

  #tick(): void {
    for (const statement of this.#statements.values()) statement.tick();
  }

  #lose(run: string): void {
    if (this.#statements.size === 0) this.#pass({ type: "waiting", run, statement: 0 });
    for (const statement of this.#statements.values()) statement.lose();
    this.#advance(run, "done", "lost");
  }

  #advance(run: string, to: "live" | "done", verdict: RunState): void {
    if (to === "live") this.#open.set(run, "live");
    else this.#open.delete(run);
    if (this.questions.length > 0) this.element.append(line(icon("info", "dim"), "Not run: it needs a yes first"));
    this.#update(verdict);
    if (run !== this.#first) return;
    this.#overdue = [];
    this.#settle(verdict);
  }

  /** latest is how the server's run that was heard from last has gone. */
  #update(latest: RunState): void {
    const open = [...this.#open.values()];
    const outcomes = new Set([...this.#statements.values()].map((statement) => statement.outcome));
    if (open.length > 0) this.state = open.includes("running") ? "running" : "live";
    else this.state = (["failed", "lost"] as const).find((outcome) => outcomes.has(outcome)) ?? latest;
    if (open.length === 0) {
      clearInterval(this.#ticker);
      this.#ticker = undefined;
    }
    this.#host.changed();
  }
}
