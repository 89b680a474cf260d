import { messageOf } from "../api";
import { button, fill, fillIfChanged, h, icon } from "../dom";
import { counted } from "../format";
import { zone } from "../zone";
import { type Report, readLog, type Subject } from "./report";
import { moment, spell } from "./words";

/** What a server without counts does say. Searching its log starts a query there, so that waits for a click. */
export class Reported {
  readonly #facts = h("dl");
  readonly #log = Object.assign(h("div", "funnel-log"), { role: "status" });
  readonly #search = button("btn small", () => this.#read(), icon("text-search"), "Search the processing log");
  readonly element = h("div", "funnel-reported", this.#facts, this.#search, this.#log);
  readonly #subject: Subject;
  #searching = false;

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  show({ reported }: Report): void {
    this.element.hidden = !reported;
    const facts = (reported ?? []).flatMap(({ label, value }) => [
      h("dt", "", label),
      value ? h("dd", "", ...spell(value, this.#subject.connection)) : h("dd", "dim", "Not reported"),
    ]);
    fillIfChanged(this.#facts, ...facts);
  }

  async #read(): Promise<void> {
    if (this.#searching) return;
    this.#searching = true;
    fill(this.#log, h("p", "meta", "Searching the log from its beginning…"));
    try {
      const { entries, more } = await readLog(this.#subject);
      const lines = entries.map(({ message, count, at }) =>
        h(
          "p",
          "",
          h("code", "", message),
          h("span", "meta", ` ${counted(count, "time")}, last at ${moment(at)} ${zone.name}`),
        ),
      );
      const rest = more ? "The log has more than this." : lines.length === 0 && "The log has nothing on this query.";
      fill(this.#log, ...lines, rest && h("p", "meta", rest));
    } catch (error) {
      fill(this.#log, h("p", "warn", `The log cannot be read: ${messageOf(error)}`));
    }
    this.#searching = false;
  }
}
