// What server/notebook.go and server/describe.go send.
import type { IconName } from "../icons";

export type CellKind = "sql" | "markdown";

/** A cell as it is saved. */
export interface CellData {
  kind: CellKind;
  text: string;
  attrs: Record<string, string> | null;
  /** The server's record of how the cell was written in the file. It goes back untouched. */
  origin: string;
}

/** What running a SQL cell would do. */
export interface Description {
  kinds: { label: string; icon: IconName }[];
  effect: string;
  /** Where its push query starts unless the cell says otherwise. Absent if it has none. */
  defaultFrom?: string;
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
  readOnly: boolean;
  params: unknown[];
  cells: LoadedCell[];
}
