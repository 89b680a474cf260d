import { type EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { call, connectionRoute } from "../../api";
import type { EditorContext } from "../context";
import { type Finding, setFindings } from "./findings";

const afterEditMs = 300;
/** Longer, since an edit in one cell is a change around every other. */
const afterChangeAroundMs = 700;

/** Keeps an editor's findings fresh. It asks only while the editor is in view, as a notebook may have hundreds. */
class Checker {
  readonly #view: EditorView;
  readonly #context: EditorContext;
  readonly #observer = new IntersectionObserver((entries) => this.#seen(entries.at(-1)?.isIntersecting ?? false));
  readonly #changedAround = () => this.#schedule(this.#view.hasFocus ? afterEditMs : afterChangeAroundMs);
  #inView = false;
  #due = true;
  #timer = 0;
  /** These number requests, so that an answer cannot replace a later one. */
  #asked = 0;
  #answered = 0;

  constructor(view: EditorView, context: EditorContext) {
    this.#view = view;
    this.#context = context;
    this.#observer.observe(view.dom);
    context.changes.addEventListener("change", this.#changedAround);
  }

  update({ docChanged, focusChanged }: ViewUpdate): void {
    if (docChanged || (focusChanged && this.#due)) this.#schedule(afterEditMs);
  }

  destroy(): void {
    this.#answered = Number.POSITIVE_INFINITY;
    clearTimeout(this.#timer);
    this.#observer.disconnect();
    this.#context.changes.removeEventListener("change", this.#changedAround);
  }

  /** Sends the cell to one of the connection's routes. It resolves to undefined if the text has changed meanwhile. */
  async ask<Reply>(route: string): Promise<Reply | undefined> {
    const { doc } = this.#view.state;
    const { connection, above, params } = this.#context;
    const cell = { text: doc.toString(), above: above(), params: params() };
    const reply = await call<Reply>("POST", connectionRoute(connection, route), cell);
    return this.#view.state.doc === doc ? reply : undefined;
  }

  /** Asks now, and reports whether the findings are then those of the editor's text. */
  async check(): Promise<boolean> {
    const asked = ++this.#asked;
    this.#due = false;
    try {
      const found = await this.ask<Finding[]>("findings");
      if (found) this.#show(found, asked);
      return found !== undefined;
    } catch (error) {
      this.#due = true;
      this.#show([], asked);
      throw error;
    }
  }

  #show(found: Finding[], asked: number): void {
    if (asked < this.#answered) return;
    this.#answered = asked;
    this.#view.dispatch({ effects: setFindings.of(found) });
  }

  #seen(inView: boolean): void {
    this.#inView = inView;
    if (inView && this.#due) this.#schedule(afterEditMs);
  }

  #schedule(delayMs: number): void {
    this.#due = true;
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => {
      // The page has a banner for a workbench that does not answer.
      if (this.#inView && this.#due) this.check().catch(() => {});
    }, delayMs);
  }
}

export const checker = ViewPlugin.define((view, context: EditorContext) => new Checker(view, context));
