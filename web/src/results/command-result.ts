import { type Child, h, icon } from "../dom";
import { counted } from "../format";
import { staticGrid } from "../grid/static-grid";
import type { Result, ResultTable } from "../live/messages";
import { notice } from "../notice";
import type { Output } from "./host";

/** A one-line outcome, with a note at its far end. */
export function line(sign: Node, text: Child, note: Child = ""): HTMLElement {
  return h("div", "result", sign, h("span", "", text), h("span", "meta end", note));
}

/** What a statement that is not a query answered. */
export function commandResult({ message, warnings = [], tables = [] }: Result, took: string): Child[] {
  const silent = tables.length === 0 && warnings.length === 0;
  return [
    (message || silent) && line(icon("check", "ok"), message ?? "Done", took),
    ...warnings.map((title) => notice("warning", { title })),
    ...tables.flatMap(table),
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

function table({ title, columns, rows = [], text }: ResultTable): Child[] {
  if (!columns) return [title && caption(title, ""), h("pre", "result-text", text)];
  return [caption(title ?? "", counted(rows.length, "row")), rows.length > 0 && staticGrid(columns, rows)];
}

function caption(title: string, size: string): HTMLElement {
  return h("div", "outbar row", title && h("b", "clip", title), h("span", "meta", size));
}
