import { counted } from "../format";
import type { Column } from "../live/messages";
import { copyText } from "../transfer";
import { zone } from "../zone";
import { toTsv } from "./formats";
import { toMarkdown } from "./markdown";
import type { Table } from "./table";
import { isTime } from "./times";
import { shown } from "./values";

export function copy(table: Table, format: "tsv" | "markdown"): void {
  const { columns, rows, unnamed } = asShown(table);
  const text = format === "tsv" ? toTsv({ columns, rows, unnamed }) : toMarkdown(columns, rows);
  void copyText(text, unnamed ? counted(rows.length * columns.length, "value") : counted(rows.length, "row"));
}

/** For people, times are as they read in the grid, under a heading that names their zone. */
export function asShown<Shown extends Table>(table: Shown): Shown {
  const { columns, rows } = table;
  return {
    ...table,
    columns: columns.map((column) => (isTime(column) ? { name: `${column.name} (${zone.name})`, type: "" } : column)),
    rows: rows.map((row) => row.map((value, i) => value && shown(columns[i] as Column, value))),
  };
}
