import { messageOf, RequestError } from "../api";
import type { CellData, NotebookDocument } from "./document";
import { type Draft, forget, keep, send } from "./drafts";

export type SaveState = "saved" | "saving" | "unsaved";

export interface SaveListener {
  /** A refusal is the server's reason for not saving. There is none when it could not be reached. */
  state(state: SaveState, refusal?: string): void;
  /** The file had changed elsewhere, so this page's cells went to a copy, and will from now on. */
  conflict(original: string, copy: string): void;
}

const pauseMs = 400;
const retryMs = 2000;

/** Saves after each pause in typing. Until the server has an edit, the browser keeps it. */
export class Autosave {
  readonly #listener: SaveListener;
  readonly #author = crypto.getRandomValues(new Uint32Array(4)).join("-");
  readonly #file: Pick<Draft, "workspace" | "path" | "version">;
  readonly #readOnly: boolean;
  #pending?: Draft;
  #sequence = 0;
  #timer = 0;
  #sending = false;
  #failing = false;
  #kept = true;

  constructor({ workspace, path, version, readOnly }: NotebookDocument, listener: SaveListener, signal: AbortSignal) {
    this.#file = { workspace, path, version };
    this.#readOnly = readOnly;
    this.#listener = listener;
    addEventListener("pagehide", () => this.#sendLast(), { signal });
    addEventListener("beforeunload", (event) => this.#atRisk && event.preventDefault(), { signal });
  }

  edited(cells: CellData[]): void {
    this.#pending = { ...this.#file, author: this.#author, sequence: ++this.#sequence, cells };
    if (this.#readOnly) {
      this.#listener.state("unsaved");
      return;
    }
    this.#kept = keep(this.#pending);
    if (!this.#failing) this.#listener.state("saving");
    this.#saveIn(pauseMs);
  }

  /** Takes over a draft of an earlier page. */
  adopt(draft: Draft): void {
    this.#file.version = draft.version;
    this.edited(draft.cells);
    if (this.#kept) forget(draft);
  }

  async save(): Promise<void> {
    const draft = this.#pending;
    if (!draft || this.#sending || this.#readOnly) return;
    this.#sending = true;
    try {
      this.#acknowledge(draft, await send(draft));
    } catch (error) {
      this.#failing = true;
      this.#listener.state(
        "unsaved",
        error instanceof RequestError && error.status === 0 ? undefined : messageOf(error),
      );
      this.#saveIn(retryMs);
    } finally {
      this.#sending = false;
    }
  }

  get #atRisk(): boolean {
    return this.#pending !== undefined && (this.#failing || this.#readOnly || !this.#kept);
  }

  #acknowledge(draft: Draft, saved: Pick<Draft, "path" | "version">): void {
    this.#failing = false;
    if (saved.path !== this.#file.path) this.#listener.conflict(this.#file.path, saved.path);
    Object.assign(this.#file, saved);
    if (this.#pending && this.#pending !== draft) {
      this.edited(this.#pending.cells);
      return;
    }
    this.#pending = undefined;
    forget(draft);
    this.#listener.state("saved");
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
