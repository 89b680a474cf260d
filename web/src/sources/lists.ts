import { type Child, h } from "../dom";
import { explorer } from "../explore/explorer";
import type { ListSpec } from "../explore/filtered-list";
import { linkButton } from "../explore/links";
import { type ListColumn, ListTable } from "../explore/list-table";
import {
  countText,
  figureCell,
  type Reading,
  rateText,
  recordCount,
  type Source,
  showReading,
  watchOverview,
} from "../explore/overview";
import { anchor } from "../explore/parts";
import { placeMark } from "../explore/place";
import { SideList } from "../explore/side-list";
import { count } from "../format";
import { signs } from "./source";

const sources: ListSpec<Source> = {
  what: "streams and tables",
  name: ({ name }) => name,
  link: ({ name }) => explorer().link("sources", name),
  text: ({ kind, topic, keyFormat, valueFormat, window = "" }) =>
    `${kind} ${topic} ${keyFormat} ${valueFormat} ${window}`,
  empty: () => [
    "No streams or tables yet.",
    linkButton(explorer().link("topics"), "logs", "Make one from a topic", "btn"),
  ],
};

export function sourceTable(): ListTable<Source> {
  let reading: Reading = {};
  const table = new ListTable<Source>({
    ...sources,
    icon: ({ kind }) => signs[kind],
    columns: [
      words("Kind", 76, ({ kind }) => kind),
      { title: "Topic", width: "minmax(140px, 1.5fr)", cell: topicCell, sortBy: ({ topic }) => topic },
      words("Key, value format", 176, ({ keyFormat, valueFormat }) => `${keyFormat}, ${valueFormat}`),
      words("Window", 92, ({ window }) => window),
      { ...figure("Records", ({ records }) => records, countText), cell: (source) => figureCell(recordCount(source)) },
      figure(
        "Rate",
        ({ rate }) => rate,
        (rate) => rateText(rate, reading),
      ),
      queries("Writers", ({ writers }) => writers),
      queries("Readers", ({ readers }) => readers),
    ],
  });
  watchOverview((next) => {
    reading = next;
    showReading(table, reading, ({ sources }) => sources);
  });
  return table;
}

export function sourceSideList(current: string): HTMLElement {
  let reading: Reading = {};
  const list = new SideList<Source>({
    ...sources,
    current,
    icon: ({ kind }) => signs[kind],
    group: ({ kind }) => (kind === "stream" ? "Streams" : "Tables"),
    aside: ({ rate }) => rate !== undefined && (rate > 0 || reading.error ? rateText(rate, reading) : "quiet"),
  });
  watchOverview((next) => {
    reading = next;
    showReading(list, reading, ({ sources }) => sources);
  });
  return list.element;
}

export function topicCell(source: Pick<Source, "topic" | "partitions" | "place" | "hidden">): Child[] {
  const { topic, partitions, hidden } = source;
  const name = h("span", "mono clip", topic);
  if (partitions === 0) return [name, h("span", "badge danger", "Topic is gone")];
  return [hidden ? name : anchor(explorer().link("topics", topic), topic), placeMark(source)];
}

function words(title: string, width: number, text: (source: Source) => string | undefined): ListColumn<Source> {
  return { title, width, minor: true, sortBy: text, cell: (source) => h("span", "clip", text(source)) };
}

function figure(
  title: string,
  sortBy: (source: Source) => number | undefined,
  spell: (n: number | undefined) => string,
): ListColumn<Source> {
  return { title, width: 108, numeric: true, sortBy, cell: (source) => figureCell(spell(sortBy(source))) };
}

function queries(title: string, ids: (source: Source) => string[] | undefined): ListColumn<Source> {
  const cell = (source: Source) => {
    const all = ids(source) ?? [];
    const total = h("span", all.length > 0 ? "" : "dim", count(all.length));
    total.title = all.join("\n");
    return total;
  };
  return { title, width: 88, numeric: true, sortBy: (source) => ids(source)?.length ?? 0, cell };
}
