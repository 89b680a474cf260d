import type { Extension } from "@codemirror/state";
import { fill, find, h, icon, onActions, setText } from "../dom";
import type { EditorContext } from "../editor/context";
import { sqlMode } from "../editor/editor";
import type { Span } from "../live/messages";
import type { Socket } from "../live/socket";
import { Preview } from "../plan/preview";
import type { RunState } from "../results/run";
import { Runner, type RunnerHost } from "../results/runner";
import { toast } from "../toast";
import { Cell } from "./cell";
import type { Description } from "./description";
import type { LoadedCell } from "./document";
import { StartFrom } from "./start-from";

/** What a SQL cell needs from its notebook. */
export interface SqlContext extends Omit<EditorContext, "above"> {
  socket: Socket;
  above(cell: SqlCell): string[];
  addBelow(cell: SqlCell, sql: string): Cell;
  /** The notebook's file name, with no folder or extension. */
  fileStem(): string;
  /** Counts a run and returns its number. */
  nextRun(): number;
}

/** KSQL and its results. It dispatches "state", which bubbles, when a run starts, goes live or ends. */
export class SqlCell extends Cell {
  readonly runner: Runner;
  readonly preview = new Preview(find(this, ".plan-preview"), find(this, "[data-action=explain]"), () => ({
    connection: this.#context.connection,
    sql: this.data.text,
    above: this.#context.above(this),
    params: this.#context.params(),
    from: this.data.attrs?.from,
  }));
  readonly #context: SqlContext;
  readonly #startFrom = new StartFrom(find(this, ".start-from"), (from) => this.#chooseStart(from));
  /** The cell's text at its last run. */
  #ran?: string;
  #ranPart = false;
  #description?: Description;
  #number = 0;

  constructor(cell: LoadedCell, context: SqlContext) {
    super(cell);
    this.#context = context;
    this.runner = new Runner(find(this, ".output"), this.#host());
    this.className = "cell";
    this.ariaLabel = "KSQL cell";
    onActions(this, {
      run: () => this.run(),
      stop: () => this.stop(),
      unfold: () => this.toggleOutput(),
      explain: () => this.preview.toggle(),
    });
    this.addEventListener("edit", () => this.#paint());
    this.describe(cell.description);
    this.showStandIn();
  }

  get manual(): boolean {
    return this.data.attrs?.run === "manual";
  }

  get name(): string {
    return this.data.attrs?.title ?? this.data.attrs?.id ?? "";
  }

  /** Its result is not of its text: that was edited since, or only a part of it was run. */
  get stale(): boolean {
    return this.#ran !== this.data.text || this.#ranPart;
  }

  get folded(): boolean {
    return find(this, ".output").hidden === true;
  }

  get state(): RunState | undefined {
    return this.runner.state;
  }

  get active(): boolean {
    return this.runner.active;
  }

  override run(): Promise<boolean> {
    return this.#runBetween(0, this.data.text.length);
  }

  runSelection(): void {
    const { from, to } = this.editor.selection;
    if (from < to) void this.#runBetween(from, to);
    else toast("Select some KSQL first.");
  }

  /** Folded output goes on collecting rows. */
  toggleOutput(folded = !this.folded): void {
    if (find(this, ".unfold").matches(":focus") || find(this, ".output").matches(":focus-within")) this.focus();
    find(this, ".output").hidden = folded;
    find(this, ".unfold").hidden = !folded;
  }

  override load(cell: LoadedCell): void {
    super.load(cell);
    this.showStandIn();
    this.#paint();
  }

  stop(): void {
    this.runner.stop();
  }

  override dispose(): void {
    this.runner.abandon();
    super.dispose();
  }

  describe(description?: Description): void {
    // Every cell is described anew after each edit, and few have changed.
    if (JSON.stringify(description?.kinds) !== JSON.stringify(this.#description?.kinds)) {
      const badges = description?.kinds.map((kind) => h("span", "badge kind", icon(kind.icon), kind.label));
      fill(find(this, ".kind-list"), ...(badges ?? []));
    }
    setText(find(this, ".effect"), description?.effect ?? "");
    this.#description = description;
    this.preview.refresh(description?.hasPlan ?? false);
    this.#paint();
  }

  setAttrs(changes: Record<string, string | undefined>): void {
    const merged = Object.entries({ ...this.data.attrs, ...changes });
    const kept = merged.filter((entry): entry is [string, string] => !(entry[0] in changes) || Boolean(entry[1]));
    this.change({ attrs: Object.fromEntries(kept) });
  }

  protected override mode(): Extension {
    return sqlMode({ ...this.#context, above: () => this.#context.above(this) });
  }

  /** Blanks stand for the text before from, so that the places in errors are the cell's. */
  async #runBetween(from: number, to: number): Promise<boolean> {
    if (this.#context.socket.lost) return false;
    const { text } = this.data;
    const earlier = text.slice(0, from);
    this.#ran = text;
    this.#ranPart = to - from < text.length;
    if (this.folded) this.toggleOutput(false);
    return this.runner.run(earlier.replace(/[^\n]/g, " ") + text.slice(from, to), earlier);
  }

  #host(): RunnerHost {
    const context = this.#context;
    const unedited = () => this.#ran === this.data.text;
    return {
      socket: context.socket,
      params: context.params,
      above: () => context.above(this),
      started: () => {
        this.#number = context.nextRun();
      },
      changed: () => this.#changed(),
      attrs: () => this.data.attrs ?? {},
      setAttrs: (changes) => this.setAttrs(changes),
      fileStem: () => [context.fileStem(), this.data.attrs?.id].filter(Boolean).join("-"),
      reveal: (at) => this.editor.focus(at),
      underline: (span) => (!span || unedited()) && this.editor.underline(span),
      fixFor: async (span) => (unedited() ? this.editor.fixFor(span) : undefined),
      replacer: (span, from, to) => (unedited() ? this.#replacer(span, from, to) : undefined),
      addBelow: (sql, then) => context.addBelow(this, sql)[then](),
    };
  }

  /** The edit runs the cell again, unless that would also run another statement. */
  #replacer(span: Span, from: string, to: string): (() => void) | undefined {
    const { text } = this.data;
    const [before, after] = [text.slice(0, span.from), text.slice(span.to)];
    const parts = text.slice(span.from, span.to).split(from);
    if (parts.length !== 2) return undefined;
    return () => {
      this.editor.setText(before + parts.join(to) + after);
      this.focus({ preventScroll: true });
      if (/^[\s;]*$/.test(before + after)) void this.run();
    };
  }

  #chooseStart(from: string): void {
    this.setAttrs({ from });
    this.runner.startChanged();
  }

  #changed(): void {
    this.#paint();
    this.dispatchEvent(new Event("state", { bubbles: true }));
  }

  #paint(): void {
    const marks: Partial<Record<RunState, string>> = { running: "*", failed: "!", unconfirmed: " " };
    setText(find(this, ".count"), `[${this.state ? (marks[this.state] ?? this.#number) : " "}]`);
    const staleness = this.#ran === this.data.text ? "Ran the selection" : "Edited since it ran";
    setText(find(this, ".stale"), this.state && this.stale ? staleness : "");
    setText(find(this, ".name"), this.name);
    find(this, ".manual").hidden = !this.manual;
    this.#startFrom.show(this.data.attrs?.from, this.#description);
    this.dataset.state = this.state ?? "new";
    const stop = find(this, "[data-action=stop]");
    if (!this.active && stop === document.activeElement) this.focus({ preventScroll: true });
    stop.hidden = !this.active;
  }
}

customElements.define("ksql-sql-cell", SqlCell);
