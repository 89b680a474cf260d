import { messageOf, RequestError } from "../api";
import { type Base, baseOf, type CellData, type NotebookDocument } from "./document";
import { type Draft, forget, keep, type Saved, send } from "./drafts";

export type SaveState = "saved" | "saving" | "unsaved";

export interface SaveListener {
  /** A refusal is the server's reason for not saving. There is none when it could not be reached. */
  state(state: SaveState, refusal?: string): void;
  /** The server has a draft. If the file had moved or was in conflict, it went to another path than before. */
  saved(saved: Saved, before: Base): void;
}

const pauseMs = 400;
const retryMs = 2000;

/** Saves after each pause in typing. Until the server has an edit, the browser keeps it. */
export class Autosave {
  readonly #listener: SaveListener;
  readonly #workspace: string;
  readonly #readOnly: boolean;
  #base: Base;
  #author = newAuthor();
  #pending?: Draft;
  #sending?: Promise<void>;
  #sequence = 0;
  #acknowledged = 0;
  #timer = 0;
  #failing = false;
  #kept = true;

  constructor(notebook: NotebookDocument, listener: SaveListener, signal: AbortSignal) {
    this.#base = baseOf(notebook);
    this.#workspace = notebook.workspace;
    this.#readOnly = notebook.readOnly;
    this.#listener = listener;
    addEventListener("pagehide", () => this.#sendLast(), { signal });
    addEventListener("beforeunload", (event) => this.#atRisk && event.preventDefault(), { signal });
  }

  /** It is another object after each save. */
  get base(): Base {
    return this.#base;
  }

  get unsaved(): boolean {
    return this.#pending !== undefined;
  }

  edited(cells: CellData[]): void {
    const sequence = ++this.#sequence;
    this.#pending = { ...this.#base, workspace: this.#workspace, author: this.#author, sequence, cells };
    if (this.#readOnly) {
      this.#listener.state("unsaved");
      return;
    }
    this.#kept = keep(this.#pending);
    if (!this.#failing) this.#listener.state("saving");
    this.#saveIn(pauseMs);
  }

  /** Starts again from another base, when nothing is unsaved. The server would hold the old author to the old one. */
  rebase(base: Base): void {
    this.#base = baseOf(base);
    this.#author = newAuthor();
  }

  /** Takes over a draft of an earlier page. */
  adopt(draft: Draft): void {
    this.rebase(draft);
    this.edited(draft.cells);
    if (this.#kept) forget(draft);
  }

  /** Resolves when the edits so far are saved, or saving them has failed. */
  async save(): Promise<void> {
    const wanted = this.#sequence;
    while (this.#sending && this.#acknowledged < wanted) await this.#sending;
    if (!this.#pending || this.#acknowledged >= wanted || this.#readOnly) return;
    this.#sending = this.#send(this.#pending);
    await this.#sending;
  }

  get #atRisk(): boolean {
    return this.unsaved && (this.#failing || this.#readOnly || !this.#kept);
  }

  async #send(draft: Draft): Promise<void> {
    try {
      this.#acknowledge(draft, await send(draft));
    } catch (error) {
      this.#failing = true;
      const unanswered = error instanceof RequestError && error.status === 0;
      this.#listener.state("unsaved", unanswered ? undefined : messageOf(error));
      this.#saveIn(retryMs);
    } finally {
      this.#sending = undefined;
    }
  }

  #acknowledge(draft: Draft, saved: Saved): void {
    const before = this.#base;
    this.#base = baseOf(saved);
    this.#acknowledged = draft.sequence;
    this.#failing = false;
    forget(draft);
    this.#pending = this.#pending && this.#pending !== draft ? { ...this.#pending, ...this.#base } : undefined;
    if (this.#pending) this.#kept = keep(this.#pending);
    this.#listener.saved(saved, before);
    this.#listener.state(this.#pending ? "saving" : "saved");
  }

  #saveIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.save(), ms);
  }

  /** This request outlives the page. If it fails, or is too big to, the draft is there for the next page. */
  #sendLast(): void {
    if (this.#pending && !this.#readOnly) send(this.#pending, { keepalive: true }).catch(() => {});
  }
}

function newAuthor(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
