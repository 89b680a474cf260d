import type { Extension } from "@codemirror/state";
import { call } from "../api";
import { fill, find, h, onActions } from "../dom";
import { markdownMode } from "../editor/editor";
import { Cell } from "./cell";
import type { LoadedCell } from "./document";

/** Markdown: rendered by the server, and an editor while it is being changed. It dispatches "rendered", which bubbles. */
export class ProseCell extends Cell {
  readonly prose = find(this, ".prose");
  /** The text that prose shows. */
  #rendered?: string;

  constructor(cell: LoadedCell) {
    super(cell);
    this.ariaLabel = "Markdown cell";
    this.prose.addEventListener("dblclick", () => this.edit());
    onActions(this, { edit: () => this.edit(), show: () => this.run() });
    if (cell.html === undefined) void this.run();
    else this.#show(cell.text, cell.html);
  }

  override edit(): void {
    this.classList.add("open");
    super.edit();
  }

  override async run(): Promise<boolean> {
    const { text } = this.data;
    if (this.contains(document.activeElement)) this.focus();
    this.classList.remove("open");
    if (text === this.#rendered) return true;
    try {
      const { html } = await call<{ html: string }>("POST", "/prose", { text });
      if (text === this.data.text) this.#show(text, html);
    } catch {
      // The save status tells of the failure. Meanwhile the markdown itself is readable.
      this.#rendered = undefined;
      fill(this.prose, h("pre", "", text));
    }
    return true;
  }

  override load(cell: LoadedCell): void {
    super.load(cell);
    if (cell.text !== this.#rendered) this.#show(cell.text, cell.html ?? "");
  }

  override setText(text: string): void {
    super.setText(text);
    void this.run();
  }

  protected override mode(): Extension {
    return markdownMode;
  }

  #show(text: string, html: string): void {
    this.#rendered = text;
    // The server's renderer escapes raw HTML and drops script links.
    this.prose.innerHTML = html.trim();
    this.dispatchEvent(new Event("rendered", { bubbles: true }));
  }
}

customElements.define("ksql-prose-cell", ProseCell);
