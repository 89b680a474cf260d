import type { Cell } from "../graph/layout";
import type { FlowNode } from "./lineage";

/** Names what each column holds, by its number. */
export function headingsOf(nodes: FlowNode[], cells: ReadonlyMap<string, Cell>): Map<number, string> {
  const columns = Map.groupBy(nodes, ({ id }) => cells.get(id)?.column ?? 0);
  return new Map([...columns].map(([column, members]) => [column, headingOf(members)]));
}

function headingOf(nodes: FlowNode[]): string {
  const [first = "", ...rest] = new Set(nodes.map(groupOf));
  const others = rest.map((group) => group.split(" ").at(-1)?.toLowerCase().replace("tables", "sources"));
  return [first, ...new Set(others)].join(", ");
}

function groupOf(node: FlowNode): string {
  switch (node.kind) {
    case "connector":
      return "Connectors";
    case "topic":
      return node.inputs.some(({ from }) => from.startsWith("source:")) ? "Output topics" : "Topics";
    case "source":
      return node.of.derived ? "Derived streams and tables" : "Streams and tables";
    case "query":
      return "Persistent queries";
  }
}
