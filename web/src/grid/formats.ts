// CSV, TSV and JSON Lines. What is exported here must read the same as what server/export writes.
import type { Column, Value } from "../live/messages";
import { isNested, isNumeric } from "./columns";
import { isNumber } from "./numbers";
import { deletedColumn, type Table } from "./table";

/** What a spreadsheet would run as a formula. */
const formula = /^ *[=+\-@\t\r\n]/;

/** CSV also quotes the separators that spreadsheets use in other locales. */
export function toCsv(table: Table): string {
  return `${delimited(table, ",", /^$|[,;\t"\r\n]/)}\n`;
}

/** For the clipboard, so it ends with its last value. */
export function toTsv(table: Table): string {
  return delimited(table, "\t", /^$|^"|[\t\r\n]/);
}

/** NULL is an empty field and empty text is "". A lone NULL is quoted too, since readers skip a blank line. */
function delimited({ columns, rows, unnamed }: Table, separator: string, needsQuotes: RegExp): string {
  const quoted = (text: string) => (needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const asText = (text: string) => quoted(formula.test(text) ? `'${text}` : text);
  const spellings = columns.map((column) => (isNumeric(column) ? quoted : asText));
  const line = (row: Value[]) => row.map((value, i) => (value === null ? "" : spellings[i]?.(value))).join(separator);
  const names = unnamed ? [] : [columns.map(({ name }) => asText(name)).join(separator)];
  return [...names, ...rows.map((row) => line(row) || '""')].join("\n");
}

export function toJsonLines({ columns, rows }: Table): string {
  const members = (row: Value[]) =>
    columns.flatMap((column, i) =>
      column === deletedColumn && row[i] === "false" ? [] : `${JSON.stringify(column.name)}:${json(column, row[i])}`,
    );
  return rows.map((row) => `{${members(row).join(",")}}\n`).join("");
}

/** A number or a nested value is JSON already. NaN and the infinities are not. */
function json(column: Column, value: Value = null): string {
  if (value === null) return "null";
  const bare = isNested(column) || column.type === "BOOLEAN" || (isNumeric(column) && isNumber(value));
  return bare ? value : JSON.stringify(value);
}
