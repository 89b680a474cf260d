import { button, fill, h, icon } from "../dom";
import { explorer } from "../explore/explorer";
import { InlineRun } from "../explore/inline-run";
import { backquote, roomy } from "../explore/links";
import { type Query, refreshOverview } from "../explore/overview";
import type { MenuItem } from "../menu";
import type { Question } from "../shell/confirm";
import { toast } from "../toast";

/** Pauses, resumes and terminates one query. */
export class QueryControls {
  readonly element = h("span", "row");
  readonly #run = new InlineRun("Query");
  /** Where a statement that fails says why. */
  readonly output = this.#run.element;
  readonly #toggle = button("btn ghost needs-link", () => this.#pauseOrResume());
  readonly #end = button("btn ghost needs-link", () => this.#terminate(), icon("square"), roomy("Terminate…"));
  #query?: Query;
  #busy = false;

  constructor() {
    this.#end.title = "Terminate…";
    this.element.append(this.#toggle, this.#end);
    this.output.hidden = true;
    this.show(undefined);
  }

  get commands(): MenuItem[] {
    return [this.#toggle, this.#end]
      .filter((control) => !control.hidden && !control.disabled)
      .map((control) => ({
        label: `${control.title.replace("…", "")} ${this.#query?.id}`,
        run: () => control.click(),
      }));
  }

  show(query: Query | undefined): void {
    this.#query = query;
    const locked = !query || explorer().readOnly;
    this.#toggle.hidden = locked || Boolean(query.push);
    this.#end.hidden = locked || (!query.push && !query.sink); // A source table's query ends with the table.
    const label = query?.state === "paused" ? "Resume" : "Pause";
    if (this.#toggle.title === label) return;
    this.#toggle.title = label;
    fill(this.#toggle, icon(label === "Pause" ? "pause" : "play"), roomy(label));
  }

  #pauseOrResume(): Promise<void> {
    return this.#query?.state === "paused" ? this.#send("RESUME", "Resumed") : this.#send("PAUSE", "Paused");
  }

  async #terminate(): Promise<void> {
    if (!this.#query) return;
    const { id, sink } = this.#query;
    const details = sink
      ? [
          `It stops writing to ${sink}, which keeps the rows that it has.`,
          "Its state is deleted, and it cannot be resumed.",
        ]
      : ["Whoever is reading its rows gets no more."];
    await this.#send("TERMINATE", "Terminated", { title: `Terminate ${id}?`, details, action: "Terminate" });
  }

  async #send(verb: string, done: string, question?: Question): Promise<void> {
    if (!this.#query || this.#busy) return;
    const { id } = this.#query;
    this.#busy = true;
    this.output.hidden = false;
    const sql = `${verb} ${backquote(id)};`;
    const succeeded = await (question ? this.#run.askAndRun(sql, question) : this.#run.run(sql));
    this.output.hidden = succeeded !== false;
    await refreshOverview();
    this.#busy = false;
    if (succeeded) toast(`${done} ${id}`);
  }
}
