import { fill } from "../dom";
import type { Param, RunRequest } from "../live/messages";
import type { Socket } from "../live/socket";
import { confirm } from "../shell/confirm";
import type { Output, ResultHost } from "./host";
import { Run, type RunState } from "./run";

/** What running needs from a cell. */
export interface RunnerHost extends ResultHost {
  socket: Socket;
  /** What a question calls it, if not a cell. */
  noun?: string;
  params(): Param[];
  /** The texts of the SQL cells above. */
  above(): string[];
  /** A run has begun. */
  started(): void;
  /** The state has changed. */
  changed(): void;
}

/** Runs one cell, asks when a run needs a yes, and shows the newest run. */
export class Runner {
  readonly #output: HTMLElement;
  readonly #cell: RunnerHost;
  #run?: Run;

  constructor(output: HTMLElement, cell: RunnerHost) {
    this.#output = output;
    this.#cell = cell;
  }

  get state(): RunState | undefined {
    return this.#run?.state;
  }

  get active(): boolean {
    return this.#run?.active ?? false;
  }

  /**
   * Resolves to whether all went well. When a selection is run, the rest of sql is blanks,
   * and earlier is the cell's text before the selection, whose settings apply.
   * confirmed is for a caller that has asked its own question.
   */
  async run(sql: string, earlier = "", confirmed = false): Promise<boolean> {
    const cell = this.#cell;
    if (cell.socket.lost) return false;
    const above = [...cell.above(), earlier];
    const request = { sql, above, params: cell.params(), from: cell.attrs().from ?? "", confirmed };
    cell.started();
    const run = this.#send(request);
    const verdict = await run.settled;
    if (run.questions.length === 0) return verdict === "ok";
    const yes = await confirm({ title: `Run this ${cell.noun ?? "cell"}?`, details: run.questions, action: "Run" });
    if (!yes || run !== this.#run || cell.socket.lost) return false;
    return (await this.#send({ ...request, confirmed: true }).settled) === "ok";
  }

  stop(): void {
    this.#run?.stop();
  }

  /** Stops the run for good, since its cell is going. */
  abandon(): void {
    this.#run?.abandon();
  }

  /** The cell's `from` has changed. */
  startChanged(): void {
    this.#run?.restart((statement) => statement.streaming);
  }

  /** Restarts the SELECTs that use a parameter, and nothing else. */
  paramChanged(name: string): void {
    this.#run?.restart((statement) => statement.dependsOn(name));
  }

  /** Pauses the cell's live results, or lets them go on. */
  togglePause(): void {
    this.#run?.togglePause();
  }

  /** What each statement of the newest run has given so far. */
  outputs(): Output[] {
    return this.#run?.outputs() ?? [];
  }

  #send(request: RunRequest): Run {
    this.#run?.abandon();
    this.#run = new Run(request, this.#cell);
    this.#cell.underline(null);
    fill(this.#output, this.#run.element);
    this.#cell.changed();
    return this.#run;
  }
}
