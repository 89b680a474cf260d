import { h, icon } from "../dom";
import { badge, conditionOf, conditions } from "../explore/condition";
import { explorer } from "../explore/explorer";
import type { ListSpec } from "../explore/filtered-list";
import { notebooksLink, sourceLink } from "../explore/links";
import { ListTable } from "../explore/list-table";
import {
  countText,
  figureCell,
  type Query,
  type Reading,
  rateText,
  showReading,
  watchOverview,
} from "../explore/overview";
import { SideList } from "../explore/side-list";

const queries: ListSpec<Query> = {
  what: "queries",
  name: ({ id }) => id,
  link: ({ id }) => explorer().link("queries", id),
  text: (query) => `${conditionOf(query)} ${query.push ? "push" : "persistent"} ${query.sql}`,
  empty: () => ["No query is running. CREATE STREAM or CREATE TABLE with AS SELECT starts one.", notebooksLink()],
};

export function queryTable(): HTMLElement {
  let reading: Reading = {};
  const figure = (title: string, sortBy: (query: Query) => number | undefined, spell: typeof rateText) => ({
    title,
    width: 104,
    numeric: true,
    sortBy,
    cell: (query: Query) => figureCell(spell(sortBy(query), reading)),
  });
  const table = new ListTable<Query>({
    ...queries,
    icon: ({ push }) => (push ? "radio" : "repeat"),
    columns: [
      {
        title: "State",
        width: 128,
        cell: (query) => badge(conditionOf(query)),
        sortBy: (query) => Object.keys(conditions).indexOf(conditionOf(query)),
      },
      {
        title: "Reads",
        width: "minmax(120px, 1.5fr)",
        minor: true,
        cell: ({ inputs }) => inputs.map(({ source }) => sourceLink(source)),
      },
      {
        title: "Writes to",
        width: "minmax(120px, 1fr)",
        cell: ({ sink, push }) => (sink ? sourceLink(sink) : h("span", "dim", push ? "Its client" : "Its table")),
        sortBy: ({ sink }) => sink,
      },
      { ...figure("In", ({ inRate }) => inRate, rateText), minor: true },
      figure("Out", ({ outRate }) => outRate, rateText),
      figure("Lag", ({ lag }) => lag, countText),
      { ...figure("Errors", ({ errorCount = 0 }) => errorCount, countText), width: 80 },
    ],
  });
  watchOverview((next) => {
    reading = next;
    showReading(table, reading, ({ queries }) => queries);
  });
  return table.element;
}

export function querySideList(current: string): HTMLElement {
  const list = new SideList<Query>({
    ...queries,
    current,
    empty: () => ["No query is running."],
    group: ({ push }) => (push ? "Push" : "Persistent"),
    aside(query) {
      const { sign, word, tone } = conditions[conditionOf(query)];
      return sign && h("span", `row ${tone}`, icon(sign), word);
    },
  });
  watchOverview((reading) => showReading(list, reading, ({ queries }) => queries));
  return list.element;
}
