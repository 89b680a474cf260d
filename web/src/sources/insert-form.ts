import { h, icon } from "../dom";
import { InlineRun } from "../explore/inline-run";
import { section } from "../explore/parts";
import { exampleNote, formRow, TextField } from "./controls";
import { Draft } from "./draft";
import { RowFields, withMembers } from "./row-fields";
import { type Description, typedRoute } from "./source";

/** Writes one row. It dispatches "written" when it has. */
export class InsertForm extends EventTarget {
  readonly element: HTMLElement;
  readonly #run: InlineRun;
  readonly #draft: Draft;

  constructor(source: Description) {
    super();
    const columns = withMembers(source.fields, 0).filter(
      ([{ pseudo, role }]) => !pseudo && !role?.startsWith("HEADER"),
    );
    const fields = new RowFields(columns.flat());
    const time = new TextField("ROWTIME", "now");
    if (!source.timestamp) fields.element.append(formRow("Row time", time.element, exampleNote("TIMESTAMP")));
    this.#run = new InlineRun(source.name);
    this.#draft = new Draft(
      () => typedRoute(source, "insert"),
      () => ({ values: fields.read(), time: time.value }),
    );

    const insert = this.#draft.guard(h("button", "btn primary needs-link", icon("plus"), "Insert"));
    const row = section("Row", [], bypassNote(source), fields.element);
    const written = section("KSQL", [], this.#draft.element, h("div", "form-line", insert), this.#run.element);
    this.#run.element.classList.add("framed");
    this.element = h("form", "detail-columns form-and-ksql", row, written);
    this.element.addEventListener("input", () => this.update());
    this.element.addEventListener("submit", (event) => {
      event.preventDefault();
      void this.#insert();
    });
  }

  update(): void {
    this.#draft.touch();
  }

  dispose(): void {
    this.#run.dispose();
  }

  async #insert(): Promise<void> {
    const sql = await this.#draft.write();
    if (sql && !this.#run.active && (await this.#run.run(sql))) this.dispatchEvent(new Event("written"));
  }
}

export function bypassNote({ kind, derived }: Description): HTMLElement | false {
  const note = "A query keeps this table. A write goes to its topic, and not to the state that pull queries read.";
  return kind === "table" && !!derived && h("p", "", note);
}
