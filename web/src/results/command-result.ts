import { type Child, h, icon } from "../dom";
import { counted } from "../format";
import { Feed } from "../grid/feed";
import { Grid } from "../grid/grid";
import type { Result, ResultTable } from "../live/messages";
import { notice } from "../notice";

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

function table({ title, columns, rows = [], text }: ResultTable): Child[] {
  if (!columns) return [title && caption(title, ""), h("pre", "result-text", text)];
  const store = new Feed(false);
  store.apply({ rows: rows.map((values) => ({ values })) }, 0);
  const size =
    counted(rows.length, "row") +
    (store.evicted > 0 ? `, of which the last ${counted(store.length, "row")} are shown` : "");
  const untyped = columns.map((name) => ({ name, type: "" }));
  return [caption(title ?? "", size), rows.length > 0 && new Grid(untyped, store, { live: false })];
}

function caption(title: string, size: string): HTMLElement {
  return h("div", "outbar row", title && h("b", "clip", title), h("span", "meta", size));
}
