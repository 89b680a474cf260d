import { button, find, h, onActions } from "../dom";
import { explorer } from "../explore/explorer";
import type { FilteredList, ListSpec } from "../explore/filtered-list";
import { ListTable } from "../explore/list-table";
import {
  perSecond,
  type Reading,
  rateText,
  recordCount,
  refreshOverview,
  type Topic,
  watchOverview,
} from "../explore/overview";
import { anchor, notReported } from "../explore/parts";
import { placeMark } from "../explore/place";
import { SideList } from "../explore/side-list";
import { count } from "../format";
import { offerInPalette } from "../shell/palette";
import { createTopic } from "./manage";

const canCreate = () => document.querySelector("#create-topic") !== null;

const spec: ListSpec<Topic> = {
  what: "topics",
  name: ({ name }) => name,
  link: ({ name }) => explorer().link("topics", name),
  text: ({ sources = [], place }) => [...sources, place].join(" "),
  empty: () => ["There are no topics yet.", canCreate() && button("btn", createTopic, "Create a topic")],
};

export const createCommand = () => ({
  label: "New topic",
  icon: "plus" as const,
  disabled: !canCreate(),
  run: createTopic,
});

/** Keeps a list up to date. `seen` is told of each reading first. */
function follow(list: FilteredList<Topic>, seen: (reading: Reading) => void): void {
  watchOverview((reading) => {
    const { overview, error = overview?.topicsError } = reading;
    seen(reading);
    if (overview && !reading.error) list.show(overview.topics, overview.at);
    if (error) list.fail(error, refreshOverview);
  });
}

export function sourceLinks({ sources = [] }: Topic, { overview }: Reading): HTMLElement[] {
  return sources.map((name) => {
    const isTable = overview?.sources.find((source) => source.name === name)?.kind === "table";
    return anchor(explorer().link("sources", name), name, isTable ? "table-2" : "waves");
  });
}

/** The page that lists the topics. */
export class TopicList extends HTMLElement {
  connectedCallback(): void {
    let reading: Reading = {};
    const list = new ListTable<Topic>({
      ...spec,
      icon: () => "logs",
      mark: placeMark,
      columns: [
        {
          title: "Partitions",
          width: 104,
          numeric: true,
          cell: (t) => count(t.partitions),
          sortBy: (t) => t.partitions,
        },
        {
          title: "Records",
          width: 124,
          numeric: true,
          cell: (t) => (t.records === undefined ? notReported() : recordCount(t)),
          sortBy: ({ records }) => records,
        },
        { title: "Rate", width: 112, numeric: true, cell: (t) => rateText(t.rate, reading), sortBy: (t) => t.rate },
        {
          title: "Streams and tables",
          width: "minmax(160px, 2fr)",
          cell: (topic) => (topic.sources ? sourceLinks(topic, reading) : h("span", "dim", "None")),
          sortBy: ({ sources }) => sources?.[0],
        },
      ],
    });
    find(this, "main").append(list.element);
    follow(list, (latest) => {
      reading = latest;
    });
    onActions(this, { createTopic });
    offerInPalette(() => [createCommand()]);
  }
}

export function topicSidebar(current: string): HTMLElement {
  let written = new Set<string>();
  let live = false;
  const list = new SideList<Topic>({
    ...spec,
    current,
    icon: () => "logs",
    aside: ({ rate }) => live && rate !== undefined && (rate ? perSecond(rate) : "quiet"),
    group: ({ name, place }) => {
      if (/^_|ksql_processing_log$/.test(name)) return "Internal topics";
      if (place) return place === "local" ? "Local" : "On the cluster";
      return written.has(name) ? "Written by queries" : undefined;
    },
    groups: ["Local", "On the cluster", "Written by queries"],
    folded: ["Internal topics"],
  });
  follow(list, ({ overview, error }) => {
    written = new Set(overview?.sources.filter(({ writers }) => writers).map(({ topic }) => topic));
    live = !error;
  });
  return list.element;
}
