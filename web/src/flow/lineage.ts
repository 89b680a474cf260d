import type { Connector, Overview, Query, Source, Topic } from "../explore/overview";
import type { Link } from "../graph/layout";

/** A node's id is its kind and its name, as in "source:PAGEVIEWS". */
export type FlowNode = { id: string; name: string; inputs: FlowLink[]; outputs: FlowLink[] } & Subject;

type Subject =
  | { kind: "connector"; of: Connector }
  | { kind: "topic"; of: Topic }
  | { kind: "source"; of: Source }
  | { kind: "query"; of: Query };

export interface FlowLink extends Link {
  rate?: number;
}

export type Lineage = Map<string, FlowNode>;

/** The server's own log is left out until a query reads it. */
const processingLog = "KSQL_PROCESSING_LOG";

/** Links what a connection holds, in the direction in which records move. Push queries are no part of it. */
export function lineageOf({ connectors, topics, sources, queries }: Overview): Lineage {
  const nodes: Lineage = new Map();
  const add = (name: string, subject: Subject) => {
    const id = `${subject.kind}:${name}`;
    nodes.set(id, { id, name, inputs: [], outputs: [], ...subject });
  };
  const link = (from: string, to: string, rate: number | undefined) => {
    const [start, end, edge] = [nodes.get(from), nodes.get(to), { from, to, rate }];
    if (!start || !end) return;
    start.outputs.push(edge);
    end.inputs.push(edge);
  };

  const unread = sources.find(({ name, readers }) => name === processingLog && !readers);
  for (const of of connectors) add(of.name, { kind: "connector", of });
  for (const of of topics) if (!unread || of.sources?.join() !== processingLog) add(of.name, { kind: "topic", of });
  for (const of of sources) if (of !== unread) add(of.name, { kind: "source", of });
  for (const of of queries) if (!of.push) add(of.id, { kind: "query", of });

  for (const { name, kind, topics: names = [] } of connectors) {
    for (const topic of topics.filter((one) => names.includes(one.name))) {
      if (kind === "sink") link(`topic:${topic.name}`, `connector:${name}`, undefined);
      else link(`connector:${name}`, `topic:${topic.name}`, topic.rate);
    }
  }
  for (const { name, topic, derived, hidden, rate } of sources) {
    if (hidden) continue;
    if (derived) link(`source:${name}`, `topic:${topic}`, rate);
    else link(`topic:${topic}`, `source:${name}`, rate);
  }
  for (const { id, inputs, sink, outRate } of queries) {
    for (const { source, rate } of inputs) link(`source:${source}`, `query:${id}`, rate);
    if (sink) link(`query:${id}`, `source:${sink}`, outRate);
  }
  return nodes;
}

/** The links on every path to a node and from it. */
export function pathsThrough(lineage: Lineage, id: string): Set<FlowLink> {
  const upstream = new Set(lineage.get(id)?.inputs);
  const downstream = new Set(lineage.get(id)?.outputs);
  for (const { from } of upstream) for (const link of lineage.get(from)?.inputs ?? []) upstream.add(link);
  for (const { to } of downstream) for (const link of lineage.get(to)?.outputs ?? []) downstream.add(link);
  return new Set([...upstream, ...downstream]);
}

/** A node with its ancestors and descendants. */
export function relatives(lineage: Lineage, id: string): FlowNode[] {
  const ids = new Set([id, ...[...pathsThrough(lineage, id)].flatMap(({ from, to }) => [from, to])]);
  return [...lineage.values()].filter((node) => ids.has(node.id));
}

export function nameIn(id: string): string {
  return id.slice(id.indexOf(":") + 1);
}
