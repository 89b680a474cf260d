import { button, h, icon } from "../dom";
import { highlight } from "../editor/ksql-language";
import { explorer } from "../explore/explorer";
import { countText, figureCell, type Reading, rateText, recordCount } from "../explore/overview";
import { facts, refill, section } from "../explore/parts";
import { counted } from "../format";
import { copyText } from "../transfer";
import { topicCell } from "./lists";
import { QueryTable } from "./query-table";
import { typeOf } from "./row-fields";
import type { Description, Field } from "./source";

/** What a source is, and what moves through it. */
export class About {
  readonly element: HTMLElement;
  readonly #source: Description;
  readonly #facts = facts();
  readonly #queries: QueryTable;

  constructor(source: Description, sample: HTMLElement) {
    this.#source = source;
    this.#queries = new QueryTable(source.name);
    const top = h("div", "detail-columns", schemaSection(source), section("Records", [], this.#facts));
    this.element = h("div", "", top, this.#queries.element, sample, definitionSection(source));
  }

  show(reading: Reading): void {
    const source = this.#source;
    const traffic = reading.overview?.sources.find(({ name }) => name === source.name);
    const figure = (text: string) => figureCell(traffic ? text : "–");
    const { partitions, replicas, timestamp, timestampFormat } = source;
    const next = facts(
      [
        "Topic",
        ...topicCell({ ...source, hidden: traffic?.hidden }),
        partitions > 0 &&
          h("span", "meta", counted(partitions, "partition"), replicas > 0 && `, ${counted(replicas, "replica")}`),
      ],
      ["Key format", source.keyFormat],
      ["Value format", source.valueFormat],
      ["Window", source.window ? h("code", "", source.window) : "None"],
      [
        "Row time",
        timestamp ? h("code", "", timestamp) : "The record's own",
        timestampFormat && h("code", "dim", timestampFormat),
      ],
      ["In the topic", figure(recordCount(traffic))],
      ["Arriving", figure(rateText(traffic?.rate, reading))],
      [
        "Failed to decode",
        figure(countText(traffic?.failed)),
        !!traffic?.failed && !traffic.hidden && findThem(source.topic),
      ],
    );
    refill(this.#facts, ...next.children);
    this.#queries.show(reading);
  }
}

function findThem(topic: string): HTMLElement {
  const link = h("a", "badge warn", icon("triangle-alert"), "Look in the topic");
  link.href = explorer().link("topics", topic);
  return link;
}

function schemaSection({ fields }: Description): HTMLElement {
  const own = fields.filter(({ pseudo }) => !pseudo);
  const list = h("dl", "schema", ...own.flatMap(schemaLine));
  list.tabIndex = 0; // It scrolls.
  return section("Schema", [h("span", "meta", counted(own.filter(({ depth }) => depth === 0).length, "column"))], list);
}

function schemaLine(field: Field): HTMLElement[] {
  const name = h("dt", "mono clip", field.name);
  name.style.setProperty("--depth", String(field.depth));
  return [name, h("dd", "", typeOf(field))];
}

function definitionSection({ statement }: Description): HTMLElement {
  const copy = button("btn ghost small end", () => copyText(statement, "the statement"), icon("copy"), "Copy");
  return section("Definition", [copy], h("pre", "framed", ...highlight(statement)));
}
