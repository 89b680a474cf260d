import { button, type Child, h, icon } from "../dom";
import { counted } from "../format";
import { staticGrid } from "../grid/static-grid";
import type { Result, ResultTable } from "../live/messages";
import { notice } from "../notice";
import { startedQuery } from "../queries/started";
import type { Output, ResultHost } from "./host";

type CommandHost = ResultHost & { source: { connection: string } };

/** A one-line outcome, with a note at its far end. */
export function line(sign: Node, text: Child, note: Child = ""): HTMLElement {
  return h("div", "result", sign, h("span", "", text), h("span", "meta end", note));
}

export function signOf({ idle }: Result): Node {
  return idle ? icon("equal", "dim") : icon("check", "ok");
}

/** What a statement that is not a query answered. */
export function commandResult(result: Result, took: string, cell: CommandHost): Child[] {
  const { message, warnings = [], tables = [], queryId } = result;
  const said = queryId ? startedQuery(cell.source.connection, queryId, message ?? "Done") : (message ?? "Done");
  const silent = tables.length === 0 && warnings.length === 0;
  return [
    (message || silent) && line(signOf(result), said, took),
    ...warnings.map((title) => notice("warning", { title })),
    ...resultTables(tables, cell),
  ];
}

/** The same answer, for a download. */
export function commandOutput({ message, tables = [] }: Result): Omit<Output, "kind"> {
  return {
    message,
    texts: tables.flatMap(({ title, text }) => (text ? [{ title, text }] : [])),
    tables: tables.flatMap(({ title, columns, rows = [] }) =>
      columns ? [{ title, columns: columns.map((name) => ({ name, type: "" })), rows }] : [],
    ),
  };
}

export function resultTables(tables: ResultTable[], cell: ResultHost): Child[] {
  return tables.flatMap((table) => (table.columns ? grid(table, cell) : preformatted(table, cell)));
}

function preformatted({ title = "", text = "", runnable }: ResultTable, cell: ResultHost): Child[] {
  const add = runnable && button("btn small end", () => cell.addBelow(text, "edit"), icon("plus"), "Add as a cell");
  return [title && caption(title, add), h("pre", "result-text", text)];
}

function grid({ title = "", columns = [], rows = [], links = [] }: ResultTable, cell: ResultHost): Child[] {
  if (rows.length === 0) return []; // The message says so.
  const statements = new Map(links.map(({ row, column, sql }) => [`${row} ${column}`, sql]));
  const linkAt = (row: number, column: number) => {
    const sql = statements.get(`${row} ${column}`);
    return sql ? { title: `Run below: ${sql}`, follow: () => cell.addBelow(sql, "run") } : undefined;
  };
  const size = h("span", "meta", counted(rows.length, "row"));
  return [caption(title, size), staticGrid(columns, rows, linkAt)];
}

function caption(title: string, aside: Child): HTMLElement {
  return h("div", "outbar row", title && h("b", "clip", title), aside);
}
