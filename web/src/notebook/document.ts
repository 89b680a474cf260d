// What server/notebook.go sends.
import type { Param } from "../live/messages";
import type { Description } from "./description";

export type CellKind = "sql" | "markdown";

/** A cell as it is saved. */
export interface CellData {
  kind: CellKind;
  text: string;
  attrs: Record<string, string> | null;
  /** The server's record of how the cell was written in the file. It goes back untouched. */
  origin: string;
}

export interface LoadedCell extends CellData {
  /** Where its text starts in the file. */
  line?: number;
  html?: string;
  description?: Description;
}

/** What a page's cells started from. The server makes it, and it goes back untouched with each save. */
export interface Base {
  path: string;
  version: string;
  moves: number;
  outline: unknown;
}

export interface NotebookDocument extends Base {
  workspace: string;
  connection: string;
  /** The connection that the front matter names, or nothing. */
  pin: string;
  title: string;
  frontMatter: string;
  /** What is wrong with the front matter. */
  problems: string[] | null;
  readOnly: boolean;
  params: Param[] | null;
  cells: LoadedCell[];
}

/** What has become of a page's file, from server/change.go. It is empty if nothing has. */
export interface Change {
  document?: NotebookDocument;
  deleted?: boolean;
  /** The item of the trash that holds a deleted notebook. */
  trash?: string;
  /** Why the file can no longer be opened. */
  unreadable?: string;
}

export function baseOf({ path, version, moves, outline }: Base): Base {
  return { path, version, moves, outline };
}
