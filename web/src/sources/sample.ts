import { button, fill, h, icon, setText } from "../dom";
import { highlight } from "../editor/ksql-language";
import { InlineRun } from "../explore/inline-run";
import { section } from "../explore/parts";
import type { Description, Field } from "./source";

/** A push query on a small table never reaches its limit, and a pull may scan records that it cannot decode. */
const longestSeconds = 15;

/** A source's first rows, by a query that is bounded in rows and in time. */
export class Sample {
  readonly element: HTMLElement;
  readonly #source: Description;
  readonly #run: InlineRun;
  readonly #body = h("div", "framed");
  readonly #label = h("span", "", "Show rows");
  #timer = 0;

  constructor(source: Description) {
    this.#source = source;
    this.#run = new InlineRun(source.name);
    const read = button("btn small needs-link", () => this.read(), icon("play"), this.#label);
    const bounds = `It runs when you ask, for ${longestSeconds} seconds at most.`;
    fill(this.#body, h("p", "unread", bounds));
    this.element = section("Sample rows", [read, h("code", "clip", ...highlight(source.sample))], this.#body);
  }

  get started(): boolean {
    return this.#timer !== 0;
  }

  read(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#run.stop(), longestSeconds * 1000);
    setText(this.#label, "Read again");
    fill(this.#body, this.#run.element);
    void this.#run.run(this.#source.sample, { from: "earliest" });
  }

  /** The values that a column has in the rows on show. A time is left out, since a form reads it in another zone. */
  valuesOf({ name, type, depth }: Field): string[] {
    const { columns = [], rows = [] } = this.#run.outputs()[0]?.tables[0] ?? {};
    const at =
      depth > 0 || /^(TIMESTAMP|ARRAY|MAP|STRUCT)/.test(type) ? -1 : columns.findIndex((one) => one.name === name);
    return [...new Set(rows.flatMap((row) => row[at] ?? []))].sort();
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#run.dispose();
  }
}
