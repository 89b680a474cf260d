import { type Child, h } from "../dom";
import { highlight } from "../editor/ksql-language";
import { sourceLink } from "../explore/links";
import { countText, type Query, type Reading, rateText } from "../explore/overview";
import { type Fact, facts, refill, section } from "../explore/parts";
import { count } from "../format";
import { notice } from "../notice";
import { type Detail, detailView, type Position } from "./detail";
import type { View } from "./views";

const mostPartitions = 200;

/** What a query is, what it reads and writes, and how far it has got. */
export function detailsView(id: string): View {
  const failure = h("div");
  const summary = facts();
  const statement = h("div");
  const rows = h("tbody");
  const headings = ["Topic", "Partition", "Next offset", "End offset", "Lag"].map((title) => h("th", "", title));
  const table = h("table", "positions", h("thead", "", h("tr", "", ...headings)), rows);
  const note = h("div");
  const element = h(
    "div",
    "",
    failure,
    h("div", "detail-columns", section("Summary", [], summary), section("Statement", [], statement)),
    section("Lag by partition", [], table, note),
  );
  return detailView(id, element, (query, detail, reading) => {
    const { partitions = [] } = detail;
    const failed =
      query.state === "failed"
        ? notice("error", { title: "The query has failed", detail: query.lastError })
        : query.state === "waiting" &&
          notice("warning", { title: "The query is waiting, and will go on by itself", detail: query.waitsFor });
    refill(failure, ...(failed ? [failed] : []));
    redraw(summary, facts(...summaryOf(query, detail, reading)));
    refill(statement, h("pre", "framed", ...highlight(query.sql)));
    table.hidden = partitions.length === 0;
    refill(rows, ...mostBehind(partitions).map(positionRow));
    refill(note, h("p", "dim", lagNote(query, partitions.length)));
  });
}

/** Changes only the figures of a list of facts, so that its links keep the focus. */
function redraw(list: Element, next: Element): void {
  [...next.children].forEach((child, i) => {
    const old = list.children[i];
    if (!old) list.append(child);
    else if (old.tagName === "DD" && child.tagName === "DD") refill(old, ...child.children);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
}

function summaryOf(query: Query, { hosts = {} }: Detail, reading: Reading): Fact[] {
  const figures = (...parts: Child[]) => h("span", "", parts.filter(Boolean).join(" · "));
  const servers = Object.entries(hosts).map(
    ([status, n]) => `${count(n)} ${status === "ERROR" ? "failed" : status.toLowerCase()}`,
  );
  const reads = query.inputs.map(({ source, rate, lag }, i): Fact => {
    const failed = reading.overview?.sources.find(({ name }) => name === source)?.failed;
    return [
      i === 0 ? "Reads" : "and",
      sourceLink(source),
      figures(rateText(rate, reading), lag !== undefined && `lag ${count(lag)}`),
      h("span", "warn", failed ? `${count(failed)} not decoded` : ""),
    ];
  });
  return [
    ["Kind", figures(query.push ? "Push query" : "Persistent query")],
    ["Servers", figures(...servers)],
    ...reads,
    query.sink
      ? ["Writes to", sourceLink(query.sink), figures(rateText(query.outRate, reading))]
      : ["Writes to", figures(query.push ? "Its client" : "The table that pull queries read")],
    ["Rows read", figures(countText(query.read))],
    ["Rows written", figures(countText(query.written))],
  ];
}

/** They keep their order, so that rows do not jump as lag changes. */
function mostBehind(partitions: Position[]): Position[] {
  const shown = new Set(partitions.toSorted((a, b) => b.lag - a.lag).slice(0, mostPartitions));
  return partitions.filter((position) => shown.has(position));
}

function positionRow({ topic, partition, next, end, lag }: Position): HTMLElement {
  return h("tr", "", ...[topic, String(partition), next, end, count(lag)].map((text) => h("td", "", text)));
}

function lagNote(query: Query, partitions: number): string {
  if (partitions > mostPartitions) return `The ${mostPartitions} of ${count(partitions)} partitions with the most lag.`;
  if (partitions > 0) return "";
  if (query.state === "waiting") return "Not known while the query waits.";
  return query.push ? "Not reported for this push query." : "Not reported until the query has committed an offset.";
}
