import type { Param } from "../live/messages";

/** What the server needs, beside a cell's text, to understand it. */
export interface EditorContext {
  connection: string;
  /** The texts of the SQL cells above. */
  above(): string[];
  params(): Param[];
  /** Dispatches "change" when the catalog, a cell above or a parameter may have changed. */
  changes: EventTarget;
}
