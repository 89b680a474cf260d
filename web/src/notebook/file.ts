import type { Notices } from "../notice";
import { Autosave } from "./autosave";
import type { CellData, LoadedCell, NotebookDocument } from "./document";
import { recover } from "./recover";
import { SaveStatus } from "./save-status";

/** What the file needs from its page. */
export interface FileHost {
  /** Where the word Saved stands. */
  status: HTMLElement;
  banners: Notices;
  signal: AbortSignal;
  /** The file has changed elsewhere, and the page had no unsaved edit. The page keeps the cells that are the same. */
  replace(notebook: NotebookDocument): void;
}

/** Keeps the page and its file in step. */
export class NotebookFile {
  readonly #document: NotebookDocument;
  readonly #status: SaveStatus;
  readonly #autosave: Autosave;

  constructor(notebook: NotebookDocument, host: FileHost) {
    this.#document = notebook;
    this.#status = new SaveStatus(host.status, host.banners);
    this.#autosave = new Autosave(notebook, this.#status, host.signal);
  }

  /** The file's path now, which a rename or a conflict changes. */
  get path(): string {
    return this.#document.path;
  }

  /** Resolves to the cells to show, once earlier drafts are dealt with, or to nothing if the page is to reload. */
  async open(): Promise<LoadedCell[] | undefined> {
    const { outdated, copies, unsaved } = await recover(this.#document);
    if (outdated && copies.length === 0) return void location.reload();
    for (const copy of copies) this.#status.recovered(copy);
    if (unsaved) this.#autosave.adopt(unsaved);
    return unsaved?.cells ?? this.#document.cells;
  }

  edited(cells: CellData[]): void {
    this.#autosave.edited(cells);
  }

  /** Resolves when the edits so far are saved, or saving has failed. */
  save(): Promise<void> {
    return this.#autosave.save();
  }
}
