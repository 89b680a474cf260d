import { button, fill, h, icon, setText } from "../dom";
import { highlight } from "../editor/ksql-language";
import type { Attrs } from "../results/host";
import type { Part, Update } from "../watch/messages";
import { type Changed, RunbookQuery } from "./query";

/** A cell that cannot be edited. Only its SELECTs run. */
export class RunbookCell {
  readonly element = h("div", "frame");
  part: Part;
  readonly #changed: Changed;
  readonly #name = h("b", "clip");
  readonly #effect = h("span", "meta clip");
  readonly #run = button("btn ghost small", () => this.run(), icon("play"), "Run");
  readonly #stop = button("btn ghost small", () => this.stop(), icon("square"), "Stop");
  readonly #output = h("div", "stack");
  /** The guest's own choice of view, which is never saved. */
  readonly #chosen: Attrs = {};
  #queries: RunbookQuery[] = [];

  constructor(part: Part, changed: Changed) {
    this.part = part;
    this.#changed = changed;
    this.element.role = "group";
    this.element.ariaLabel = "KSQL cell";
    const head = h("header", "row", this.#name, this.#effect, h("span", "row tools end", this.#stop, this.#run));
    fill(this.element, head, h("pre", "listing", ...highlight(part.sql ?? "")), this.#output);
  }

  get manual(): boolean {
    return this.part.attrs.run === "manual";
  }

  /** Those that it is listening to. */
  get channels(): string[] {
    return this.#queries.flatMap(({ channel }) => channel ?? []);
  }

  /** A query that has been run, and that the parameters have changed, is run again. */
  show(part: Part): void {
    const before = this.part.queries ?? [];
    this.part = part;
    setText(this.#name, part.attrs.title ?? "");
    setText(this.#effect, part.queries ? "" : "Only a SELECT can be run from here");
    for (const [i, query] of (part.queries ?? []).entries()) {
      if (JSON.stringify(query) !== JSON.stringify(before[i])) this.#queries[i]?.restart(query);
    }
  }

  run(): void {
    this.dispose();
    const fence = {
      attrs: () => ({ ...this.part.attrs, ...this.#chosen }),
      setAttrs: (changes: Record<string, string | undefined>) => {
        for (const [name, value] of Object.entries(changes)) this.#chosen[name] = value ?? "";
      },
      fileStem: () => this.part.attrs.id ?? "result",
    };
    this.#queries = (this.part.queries ?? []).map((query) => new RunbookQuery(query, fence, this.#changed));
    fill(this.#output, ...this.#queries.map(({ element }) => element));
  }

  stop(): void {
    for (const query of this.#queries) query.end("stopped");
  }

  lose(): void {
    for (const query of this.#queries) query.end("lost");
  }

  receive(update: Update): void {
    for (const query of this.#queries) if (query.channel === update.channel) query.receive(update);
  }

  paint(lost: boolean): void {
    const running = this.channels.length > 0;
    if (!running && this.#stop === document.activeElement) this.#run.focus();
    this.#stop.hidden = !running;
    this.#run.hidden = !this.part.queries;
    this.#run.disabled = lost;
    for (const query of this.#queries) query.tick();
  }

  dispose(): void {
    for (const query of this.#queries) query.dispose();
  }
}
