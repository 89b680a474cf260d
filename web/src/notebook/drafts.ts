import { call, fileRoute } from "../api";
import type { Base, CellData } from "./document";

/** Edits that the server has not acknowledged. It is both the body of a save and what the browser keeps meanwhile. */
export interface Draft extends Base {
  workspace: string;
  /** The page that made the draft, and a number that grows with each edit there. See server/save.go. */
  author: string;
  sequence: number;
  cells: CellData[];
}

/** Where a draft was saved. */
export interface Saved extends Base {
  /** The notebook that had changed elsewhere, if the path is that of a copy. */
  conflict?: string;
  /** The change elsewhere was a deletion. */
  deleted?: boolean;
}

const prefix = "ksql-draft:";

export function send(draft: Draft, init?: RequestInit): Promise<Saved> {
  return call("PUT", fileRoute("notebooks", draft.path), draft, init);
}

/** Keeps a draft in the browser, and reports whether it could: storage may be full or switched off. */
export function keep(draft: Draft): boolean {
  try {
    localStorage.setItem(prefix + draft.author, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** Forgets a draft, unless its author has made a newer one since. */
export function forget({ author, sequence }: Draft): void {
  if (kept().some((draft) => draft.author === author && draft.sequence <= sequence))
    localStorage.removeItem(prefix + author);
}

export function kept(): Draft[] {
  try {
    return Object.entries(localStorage).flatMap(([key, json]) => (key.startsWith(prefix) ? [JSON.parse(json)] : []));
  } catch {
    return [];
  }
}
