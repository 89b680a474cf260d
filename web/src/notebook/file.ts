import { call, fileRoute, messageOf, notebookPath, RequestError, request, url } from "../api";
import type { Notices } from "../notice";
import { poll } from "../poll";
import { toast } from "../toast";
import { Autosave } from "./autosave";
import type { Base, CellData, Change, LoadedCell, NotebookDocument } from "./document";
import type { Saved } from "./drafts";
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

const checkEveryMs = 1000;

/** Keeps the page and its file in step. It dispatches "moved" when its path changes. */
export class NotebookFile extends EventTarget {
  /** As the file last had it. */
  frontMatter: string;
  readonly #loaded: NotebookDocument;
  readonly #host: FileHost;
  readonly #status: SaveStatus;
  readonly #autosave: Autosave;
  #cells: CellData[];
  /** The server repeats a conflict with each later save. */
  #toldConflict?: string;

  constructor(notebook: NotebookDocument, host: FileHost) {
    super();
    this.#loaded = notebook;
    this.frontMatter = notebook.frontMatter;
    this.#host = host;
    this.#cells = notebook.cells;
    const remedies = { restore: (id: string) => this.#restore(id), saveAgain: () => this.#saveAgain() };
    this.#status = new SaveStatus(host.status, host.banners, notebook.readOnly ? undefined : remedies);
    this.#autosave = new Autosave(
      notebook,
      { state: (...state) => this.#status.state(...state), saved: (saved, before) => this.#saved(saved, before) },
      host.signal,
    );
  }

  /** The file's path now, which a rename or a conflict changes. */
  get path(): string {
    return this.#autosave.base.path;
  }

  /** Resolves to the cells to show, once earlier drafts are dealt with, or to nothing if the page is to reload. */
  async open(): Promise<LoadedCell[] | undefined> {
    const { workspace, path, version, readOnly } = this.#loaded;
    const { saved, unsaved } = await recover(workspace, (other) => !readOnly && other === path, this.#host.banners);
    const outdated = saved.some((now) => now.path === path && now.version !== version);
    if (outdated && !saved.some(({ conflict }) => conflict)) return void location.reload();
    const draft = unsaved.at(-1);
    if (draft) this.#autosave.adopt(draft);
    poll(() => this.check(), checkEveryMs, this.#host.signal);
    this.#cells = draft?.cells ?? this.#cells;
    return this.#cells;
  }

  edited(cells: CellData[]): void {
    this.#cells = cells;
    this.#autosave.edited(cells);
  }

  /** Resolves when the edits so far are saved, or saving has failed. */
  save(): Promise<void> {
    return this.#autosave.save();
  }

  /** Fails if the text has a mistake, or the file's front matter is no longer what it was. */
  async setFrontMatter(was: string, text: string): Promise<void> {
    await this.save();
    await request("PUT", `/front-matter?workspace=${this.#loaded.workspace}`, { path: this.path, was, text });
    await this.check();
    toast("The title and parameters are saved");
  }

  /** Shows what has become of the file. With reread it loads even an unchanged one, whose cells may have new lines. */
  async check({ reread = false } = {}): Promise<void> {
    if (this.#autosave.unsaved && !this.#loaded.readOnly) return; // Their save will meet the change, and keep both.
    const { base } = this.#autosave;
    const change = await this.#ask(reread ? { ...base, version: "" } : base);
    if (!change || base !== this.#autosave.base) return; // The answer is about what the page had before a save.
    if (!this.#autosave.unsaved) this.#take(change, base);
    else if (this.#loaded.readOnly && change.document && !reread) this.#status.outdated(base.path);
  }

  async #ask({ path, version, moves }: Base): Promise<Change | undefined> {
    const query = new URLSearchParams({ workspace: this.#loaded.workspace, version, moves: String(moves) });
    try {
      return await call<Change>("GET", `${fileRoute("changes", path)}?${query}`);
    } catch (error) {
      // The page tells of a workbench that is down by other means.
      if (error instanceof RequestError && error.status === 409) this.#status.otherFolder(error.message);
      return undefined;
    }
  }

  #take(change: Change, before: Base): void {
    this.#status.file(before.path, change);
    const { document: notebook } = change;
    if (!notebook) return;
    this.#autosave.rebase(notebook);
    this.#toldConflict = undefined;
    this.#cells = notebook.cells;
    this.frontMatter = notebook.frontMatter;
    if (notebook.path !== before.path) this.#moved();
    if (notebook.pin !== this.#loaded.pin) return void location.reload(); // The server knows where it belongs.
    this.#host.replace(notebook);
    if (notebook.version !== before.version) toast(`Updated: ${notebook.path} was changed elsewhere`);
  }

  #saved(saved: Saved, before: Base): void {
    this.#status.file(saved.path, {});
    if (saved.conflict && saved.conflict !== this.#toldConflict) this.#status.conflict(saved.conflict, saved);
    this.#toldConflict = saved.conflict;
    if (saved.path !== before.path) this.#moved();
  }

  #moved(): void {
    history.replaceState(history.state, "", url(notebookPath(this.path)) + location.search + location.hash);
    this.dispatchEvent(new Event("moved"));
  }

  async #restore(id: string): Promise<void> {
    await call("POST", "/trash/restore", { id }).catch((error) => toast(`Not restored: ${messageOf(error)}`));
    await this.check();
  }

  #saveAgain(): void {
    if (!this.#autosave.unsaved) {
      this.#autosave.rebase({ ...this.#autosave.base, version: "" });
      this.#autosave.edited(this.#cells);
    }
    void this.save();
  }
}
