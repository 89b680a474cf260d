import type { Column, Row, Value } from "../live/messages";

/** Values on their way out of a grid, as the server spelled them. */
export interface Table {
  columns: Column[];
  rows: Value[][];
  /** It is a selection that leaves the headings out. */
  unnamed?: boolean;
}

/** Marks deletes, as `workbench run` does. */
export const deletedColumn: Column = { name: "_deleted", type: "BOOLEAN" };

/** Leaves out the hidden values at the end of each row. */
export function tableOf(columns: Column[], rows: Row[], deletes = false): Table {
  const visible = (row: Row) => row.values.slice(0, columns.length);
  if (!deletes) return { columns, rows: rows.map(visible) };
  return {
    columns: [...columns, deletedColumn],
    rows: rows.map((row) => [...visible(row), String(row.deleted === true)]),
  };
}
