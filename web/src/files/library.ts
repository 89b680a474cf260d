import { call, notebookPath, request, url } from "../api";
import type { NotebookFile } from "../notebook/file";

/** What server/files.go sends. */
export interface Listing {
  workspace: string;
  readOnly: boolean;
  maxSize: number;
  version: string;
  notebooks: string[];
  folders: string[];
  truncated: boolean;
}

/** The workspace as this page knows it. It dispatches "change" with each new listing, and "reveal" for a path. */
export class Library extends EventTarget {
  /** The notebook that this page shows, if it shows one. */
  readonly open?: NotebookFile;
  #listing: Listing;
  #asked = 0;
  #answered = 0;

  constructor(listing: Listing, open?: NotebookFile) {
    super();
    this.#listing = listing;
    this.open = open;
  }

  get listing(): Listing {
    return this.#listing;
  }

  /** A route that the server refuses if it now serves another folder. */
  route(path: string, query: Record<string, string> = {}): string {
    return `${path}?${new URLSearchParams({ ...query, workspace: this.#listing.workspace })}`;
  }

  async refresh(): Promise<void> {
    const asked = ++this.#asked;
    const response = await request("GET", this.route("/files", { version: this.#listing.version }));
    const listing: Listing | undefined = response.status === 204 ? undefined : await response.json();
    if (!listing || asked < this.#answered) return;
    this.#answered = asked;
    this.#listing = listing;
    this.dispatchEvent(new Event("change"));
  }

  /** Changes files, with this page's edits saved first, and resolves once the page shows the outcome. */
  async change<Reply = { path: string }>(path: string, body: unknown): Promise<Reply> {
    await this.open?.save();
    try {
      return await call<Reply>("POST", this.route(path), body);
    } finally {
      await Promise.allSettled([this.refresh(), this.open?.check()]);
    }
  }

  /** Asks whatever lists the files to bring one into view. */
  reveal(path: string): void {
    this.dispatchEvent(new CustomEvent("reveal", { detail: path }));
  }

  /** Opens a notebook. The open one stays loaded, with its parameters and its queries. */
  async visit(path: string, fragment = ""): Promise<void> {
    if (path !== this.open?.path) return location.assign(url(notebookPath(path)) + fragment);
    if (!fragment) return;
    await this.open.check({ reread: true });
    if (location.hash === fragment) dispatchEvent(new HashChangeEvent("hashchange"));
    else location.hash = fragment;
  }
}
