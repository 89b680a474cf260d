import { type Condition, conditionOf, conditions, conditionText } from "../explore/condition";
import { explorer } from "../explore/explorer";
import { perSecond, type Query, type Reading, type Source, type Topic } from "../explore/overview";
import { placeText } from "../explore/place";
import { count, counted, roughly } from "../format";
import type { IconName } from "../icons";
import { type FlowNode, nameIn } from "./lineage";

/** What a node says of itself, in the graph and in the list. */
export interface Description {
  noun: string;
  sign: IconName;
  status: string;
  condition?: Condition;
  tone?: string;
}

const sections = { connector: "connectors", topic: "topics", source: "sources", query: "queries" };
const quietAfterMs = 60_000;

export function pageOf(id: string): string {
  return explorer().link(sections[id.slice(0, id.indexOf(":")) as FlowNode["kind"]], nameIn(id));
}

export function describe(node: FlowNode, reading: Reading): Description {
  switch (node.kind) {
    case "topic":
      return { noun: "Topic", sign: "logs", status: joined(placeText(node.of), topicStatus(node.of, reading)) };
    case "source":
      return describeSource(node.of);
    case "query":
      return { noun: "Query", sign: "repeat", ...inCondition(conditionOf(node.of)), status: queryStatus(node.of) };
    case "connector": {
      const { state, class: className } = node.of;
      const status = `${conditions[state].word} · ${className.replace(/^.*\.|Connector$/g, "")}`;
      return { noun: "Connector", sign: "plug", ...inCondition(state), status };
    }
  }
}

function joined(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

function inCondition(condition: Condition): Partial<Description> {
  const { sign, tone } = conditions[condition];
  return sign ? { condition, sign, tone } : { condition };
}

function topicStatus({ partitions, rate, activeAt, sources }: Topic, { overview, error }: Reading): string {
  const quietMs = rate === 0 && activeAt && overview ? overview.at - activeAt : 0;
  if (quietMs >= quietAfterMs) return `Quiet for ${roughly(quietMs)}`;
  const size = counted(partitions, "partition");
  return sources || !rate || error ? size : `${size} · ${perSecond(rate)}`; // With no source, it has no arrow to say so.
}

function describeSource({ kind, partitions, failed, window, valueFormat, hidden, topic }: Source): Description {
  const noun = kind === "stream" ? "Stream" : "Table";
  const sign = kind === "stream" ? "waves" : "table-2";
  if (partitions === 0) return { noun, sign, ...inCondition("failed"), status: "Its topic is gone" };
  if (hidden) return { noun, sign, status: `Reads the cluster’s ${topic}` };
  if (failed) return { noun, sign, tone: "warn", status: `${count(failed)} not decoded` };
  return { noun, sign, status: `${noun} · ${window ? `${window} windows` : valueFormat}` };
}

function queryStatus(query: Query): string {
  if (query.state === "failed" && query.lastError) return `Failed: ${query.lastError}`;
  return `${conditionText(query)} · lag ${query.lag === undefined ? "not reported" : count(query.lag)}`;
}
