import { fill, find, h, icon, onActions, setText } from "../dom";
import type { RunRequest } from "../live/messages";
import type { Socket } from "../live/socket";
import { Run, type RunHost, type RunState } from "../results/run";
import { confirm } from "../shell/confirm";
import { Cell } from "./cell";
import type { Description, LoadedCell } from "./document";
import { StartFrom } from "./start-from";

/** What a SQL cell needs from its notebook. */
export interface SqlContext {
  socket: Socket;
  params: unknown[];
  above(cell: SqlCell): string[];
  /** Counts a run and returns its number. */
  nextRun(): number;
}

/** KSQL and its results. It dispatches "state", which bubbles, when a run starts, goes live or ends. */
export class SqlCell extends Cell {
  readonly #context: SqlContext;
  readonly #startFrom = new StartFrom(find(this, ".start-from"), (from) => this.#chooseStart(from));
  readonly #host: RunHost = {
    changed: () => this.#changed(),
    reveal: (at) => this.editor.focus(at),
    requery: (from) => this.#requery(from),
    underline: (span) => this.#ran === this.data.text && this.editor.underline(span),
  };
  #run?: Run;
  /** The cell's text at its last run. */
  #ran?: string;
  #number = 0;

  constructor(cell: LoadedCell, context: SqlContext) {
    super(cell);
    this.#context = context;
    this.className = "cell";
    this.ariaLabel = "KSQL cell";
    setText(find(this, ".name"), cell.attrs?.title ?? cell.attrs?.id ?? "");
    find(this, ".manual").hidden = !this.manual;
    onActions(this, { run: () => this.run(), stop: () => this.stop() });
    this.addEventListener("edit", () => this.#paint());
    this.describe(cell.description);
    this.editor.underline(null);
    this.#paint();
  }

  get manual(): boolean {
    return this.data.attrs?.run === "manual";
  }

  get state(): RunState | undefined {
    return this.#run?.state;
  }

  get active(): boolean {
    return this.#run?.active ?? false;
  }

  override async run(): Promise<boolean> {
    if (this.#context.socket.lost) return false;
    this.#ran = this.data.text;
    return this.#start(this.data.text);
  }

  stop(): void {
    this.#run?.stop();
  }

  override dispose(): void {
    this.#run?.abandon();
    super.dispose();
  }

  describe(description?: Description): void {
    const badges = description?.kinds.map((kind) => h("span", "badge kind", icon(kind.icon), kind.label));
    fill(find(this, ".kind-list"), ...(badges ?? []));
    setText(find(this, ".effect"), description?.effect ?? "");
    this.#startFrom.show(this.data.attrs?.from, description?.defaultFrom);
  }

  async #start(sql: string): Promise<boolean> {
    const { above, params, nextRun } = this.#context;
    const request = { sql, above: above(this), params, from: this.data.attrs?.from ?? "", confirmed: false };
    this.#number = nextRun();
    const run = this.#send(request);
    const verdict = await run.settled;
    if (verdict !== "unconfirmed") return verdict === "ok";
    const yes = await confirm({ title: "Run this cell?", details: run.questions, action: "Run" });
    if (!yes || run !== this.#run || this.#context.socket.lost) return false;
    return (await this.#send({ ...request, confirmed: true }).settled) === "ok";
  }

  #send(request: RunRequest): Run {
    this.#run?.abandon();
    this.#run = new Run(this.#context.socket, request, this.#host);
    this.editor.underline(null);
    fill(find(this, ".output"), this.#run.element);
    this.#changed();
    return this.#run;
  }

  #requery(from?: string): void {
    if (from) this.#setStart(from);
    this.focus({ preventScroll: true });
    if (this.#run && !this.#context.socket.lost) void this.#start(this.#run.queriesOnly());
  }

  #chooseStart(from: string): void {
    this.#setStart(from);
    if (this.state === "live" && this.#run) void this.#start(this.#run.queriesOnly());
  }

  #setStart(from: string): void {
    const { from: _, ...others } = this.data.attrs ?? {};
    this.change({ attrs: from ? { ...others, from } : others });
  }

  #changed(): void {
    this.#paint();
    this.dispatchEvent(new Event("state", { bubbles: true }));
  }

  #paint(): void {
    const marks: Partial<Record<RunState, string>> = { running: "*", failed: "!", unconfirmed: " " };
    setText(find(this, ".count"), `[${this.state ? (marks[this.state] ?? this.#number) : " "}]`);
    setText(find(this, ".stale"), this.#run && this.#ran !== this.data.text ? "Edited since it ran" : "");
    this.dataset.state = this.state ?? "new";
    const stop = find(this, "[data-action=stop]");
    if (!this.active && stop === document.activeElement) this.focus({ preventScroll: true });
    stop.hidden = !this.active;
  }
}

customElements.define("ksql-sql-cell", SqlCell);
