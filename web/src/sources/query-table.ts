import { type Child, fill, h } from "../dom";
import { badge, conditionOf } from "../explore/condition";
import { explorer } from "../explore/explorer";
import { sourceLink } from "../explore/links";
import { countText, figureCell, type Query, type Reading, rateText } from "../explore/overview";
import { anchor, refill, section } from "../explore/parts";
import { notice } from "../notice";

const headings = ["Query", "State", "Does", "Rate", "Lag"];

/** The queries that write and read a source, with their rates, lag and last errors. */
export class QueryTable {
  readonly #rows = h("tbody");
  readonly #table = h(
    "table",
    "query-table",
    h("thead", "", h("tr", "", ...headings.map((title) => h("th", "", title)))),
    this.#rows,
  );
  readonly #none = h("p", "", "No query writes it or reads it.");
  readonly #errors = h("div", "query-errors");
  readonly element = section("Written and read by", [], this.#table, this.#none, this.#errors);
  readonly #name: string;
  #ids = "";

  constructor(name: string) {
    this.#name = name;
    this.#table.hidden = this.#none.hidden = true;
  }

  show(reading: Reading): void {
    if (!reading.overview) return;
    const { queries } = reading.overview;
    const writers = queries.filter(({ sink }) => sink === this.#name);
    const readers = queries.filter(({ inputs, push }) => !push && inputs.some(({ source }) => source === this.#name));
    const rows = [
      ...writers.map((query) => writerCells(query, reading)),
      ...readers.map((query) => this.#readerCells(query, reading)),
    ];
    const all = [...writers, ...readers];
    const ids = all.map(({ id }) => id).join();
    if (ids !== this.#ids) fill(this.#rows, ...all.map(() => h("tr")));
    this.#ids = ids;
    for (const [i, row] of [...this.#rows.children].entries()) refill(row, ...(rows[i] ?? []));
    this.#table.hidden = all.length === 0;
    this.#none.hidden = all.length > 0;
    refill(
      this.#errors,
      ...all.flatMap(({ id, lastError: detail }) =>
        detail ? notice("warning", { title: `The last error of ${id}`, detail }) : [],
      ),
    );
  }

  #readerCells(query: Query, reading: Reading): HTMLElement[] {
    const { rate, lag } = query.inputs.find(({ source }) => source === this.#name) ?? {};
    const does = query.sink ? ["Reads it into", sourceLink(query.sink)] : ["Keeps its rows"];
    return cells(query, does, rateText(rate, reading), lag);
  }
}

function writerCells(query: Query, reading: Reading): HTMLElement[] {
  const does = ["Writes it from", ...query.inputs.map(({ source }) => sourceLink(source))];
  return cells(query, does, rateText(query.outRate, reading), query.lag);
}

function cells(query: Query, does: Child[], rate: string, lag: number | undefined): HTMLElement[] {
  const link = anchor(explorer().link("queries", query.id), query.id);
  const parts = [
    link,
    badge(conditionOf(query)),
    h("span", "row", ...does),
    figureCell(rate),
    figureCell(countText(lag)),
  ];
  return parts.map((part) => h("td", "", part));
}
