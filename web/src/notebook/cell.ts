import type { Extension } from "@codemirror/state";
import { cloneTemplate, fill, find, h } from "../dom";
import { Editor } from "../editor/editor";
import type { CellData, LoadedCell } from "./document";

/** What prose and SQL cells share. A cell dispatches "edit", which bubbles, whenever its data changes. */
export abstract class Cell extends HTMLElement {
  readonly data: CellData;
  /** Where its text started in the file, when that was last read. */
  line?: number;
  #editor?: Editor;

  constructor({ kind, text, attrs, origin, line }: LoadedCell) {
    super();
    this.line = line;
    this.data = { kind, text, attrs, origin };
    this.tabIndex = -1;
    this.role = "group";
    this.append(cloneTemplate(`${kind}-cell`));
  }

  /** Runs SQL or shows prose, and resolves to whether it went well. */
  abstract run(): Promise<boolean>;

  edit(): void {
    this.editor.focus();
  }

  /** An edit, which the editor can undo. */
  setText(text: string): void {
    this.editor.setText(text);
  }

  /** Takes on what the file now says, which is no edit. */
  load({ text, attrs, origin, line }: LoadedCell): void {
    const changed = text !== this.data.text;
    Object.assign(this.data, { text, attrs, origin });
    this.line = line;
    if (changed) this.#editor?.setText(text);
  }

  /** Releases what the cell holds. Leaving the document is not enough, since a moved cell does that too. */
  dispose(): void {
    this.#editor?.destroy();
    this.remove();
  }

  protected abstract mode(): Extension;

  get editor(): Editor {
    return this.#editor ?? this.buildEditor();
  }

  /** An editor is costly, so it is built when it is first needed. */
  buildEditor(): Editor {
    this.querySelector(".stand-in")?.remove();
    this.#editor ??= new Editor(
      find(this, ".editor"),
      this.mode(),
      this.data.text,
      (text) => text === this.data.text || this.change({ text }),
    );
    return this.#editor;
  }

  /** Until there is an editor, plain text takes up its room and can be searched. */
  protected showStandIn(): void {
    if (!this.#editor) fill(find(this, ".editor"), h("pre", "stand-in", `${this.data.text}\n`));
  }

  protected change(changes: Partial<CellData>): void {
    Object.assign(this.data, changes);
    this.dispatchEvent(new Event("edit", { bubbles: true }));
  }
}
