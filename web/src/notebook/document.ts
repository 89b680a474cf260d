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
  html?: string;
  description?: Description;
}

export interface NotebookDocument {
  workspace: string;
  connection: string;
  path: string;
  version: string;
  title: string;
  /** What is wrong with the front matter. */
  problems: string[] | null;
  readOnly: boolean;
  params: Param[] | null;
  cells: LoadedCell[];
}
