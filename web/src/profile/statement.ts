import { EditorView } from "@codemirror/view";
import { fill, find, onActions } from "../dom";
import { Editor, sqlMode } from "../editor/editor";
import { explorer } from "../explore/explorer";
import { copyText } from "../transfer";
import type { Options, Profile } from "./wire";

/** The choices, and the statement that they give, which can be edited. It dispatches "change" when the user does either. */
export class StatementForm extends EventTarget {
  readonly element: HTMLElement;
  readonly #name: HTMLInputElement;
  readonly #kind: HTMLSelectElement;
  readonly #time: HTMLSelectElement;
  readonly #discard: HTMLElement;
  #editor?: Editor;
  #written = "";
  #edited?: string;

  constructor(element: HTMLElement) {
    super();
    this.element = element;
    this.#name = find(element, "[name=name]");
    this.#kind = find(element, "[name=kind]");
    this.#time = find(element, "[name=timestamp]");
    this.#discard = find(element, "[data-action=discard]");
    const form = find(element, "form");
    form.addEventListener("input", () => this.dispatchEvent(new Event("change")));
    form.addEventListener("submit", (event) => event.preventDefault());
    const copy = find(element, "[data-action=copyStatement]");
    find(element, ".editor").addEventListener("keydown", (event) => event.key === "Escape" && copy.focus());
    onActions(element, {
      copyStatement: () => copyText(this.#edited ?? this.#written, "the statement"),
      discard: () => {
        this.#editor?.setText(this.#written);
        this.#name.focus();
      },
    });
  }

  /** The statement, if the user has edited it, and otherwise the choices. */
  get wishes(): { statement: string } | { options: Options } {
    if (this.#edited !== undefined) return { statement: this.#edited };
    return { options: { name: this.#name.value, table: this.#kind.value !== "", timestamp: this.#time.value } };
  }

  set shown(shown: boolean) {
    this.element.hidden = !shown;
    if (!shown || this.#editor) return;
    const context = {
      connection: explorer().connection,
      above: () => [],
      params: () => [],
      changes: new EventTarget(),
    };
    const mode = [sqlMode(context), EditorView.contentAttributes.of({ tabindex: "0" })]; // Its frame scrolls.
    this.#editor = new Editor(find(this.element, ".editor"), mode, this.#written, (text) => this.#typed(text));
  }

  show({ name, statement, keyed, times, problem }: Profile): void {
    if (this.#edited !== undefined) return;
    this.#written = statement;
    this.#editor?.setText(statement);
    this.#name.placeholder = name;
    const table = find<HTMLOptionElement>(this.#kind, "[value=table]");
    table.disabled = !keyed;
    table.text = keyed ? "Table: the newest of each key" : "Table: there are no keys";
    if (!problem) this.#offerTimes(times ?? []);
  }

  #offerTimes(times: string[]): void {
    const chosen = this.#time.value;
    const offered = [...this.#time.options].map((option) => option.value);
    if (JSON.stringify(offered) === JSON.stringify(["", ...times])) return;
    fill(
      this.#time,
      new Option("The record's own", ""),
      ...times.map((name) => new Option(name, name, false, name === chosen)),
    );
  }

  /** An edit holds the choices still, since they would write over it. */
  #typed(text: string): void {
    const edited = text === this.#written ? undefined : text;
    if (edited === this.#edited) return;
    this.#edited = edited;
    for (const control of [this.#name, this.#kind, this.#time]) control.disabled = edited !== undefined;
    this.#discard.hidden = edited === undefined;
    this.dispatchEvent(new Event("change"));
  }
}
