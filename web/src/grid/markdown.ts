import type { Column, Value } from "../live/messages";
import { isNumeric } from "./columns";

/** What Markdown would take for markup or a link. An underscore inside a word is neither. */
const markup = /[\\`*[\]<>|~&$@]|(?<![a-z0-9])_|_(?![a-z0-9])|:(?=\/\/)|(?<=www)\./gi;

/** Text that would be mistaken for NULL or for quoted text, or that a table would trim. */
const needsQuotes = /^$|^null$|^['\p{White_Space}]|\p{White_Space}$/iu;

/** A GitHub table, as server/export writes it. NULL is bare, and text that could be misread is quoted as in SQL. */
export function toMarkdown(columns: Column[], rows: Value[][]): string {
  const names = columns.map(({ name }) => escaped(name));
  const rules = columns.map((column) => (isNumeric(column) ? "---:" : "---"));
  return [names, rules, ...rows.map((row) => row.map(spelled))].map((cells) => `| ${cells.join(" | ")} |\n`).join("");
}

function spelled(value: Value): string {
  if (value === null) return "NULL";
  return escaped(needsQuotes.test(value) ? `'${value.replaceAll("'", "''")}'` : value);
}

function escaped(text: string): string {
  return text.replace(markup, "\\$&").replaceAll("\n", "&#10;").replaceAll("\r", "&#13;");
}
