import { count, counted } from "../format";
import type { FlowNode } from "./lineage";

const mostUnlinked = 50;
const mostNodes = 3000;

/** Chooses the nodes to draw, and says which it leaves out. One that is drawn already stays. */
export function drawable(nodes: FlowNode[], isDrawn: (id: string) => boolean): { drawn: FlowNode[]; note: string } {
  const isAlone = ({ kind, inputs, outputs }: FlowNode) => kind === "topic" && inputs.length + outputs.length === 0;
  const linked = nodes.filter((node) => !isAlone(node));
  if (linked.length > mostNodes) {
    return {
      drawn: [],
      note: `The graph draws up to ${count(mostNodes)} nodes, and there are ${count(linked.length)}.`,
    };
  }
  const alone = nodes.filter(isAlone).sort((a, b) => Number(isDrawn(b.id)) - Number(isDrawn(a.id)));
  const left = alone.length - mostUnlinked;
  const note = left > 0 ? `Not drawn: ${counted(left, "more topic")} that nothing reads.` : "";
  return { drawn: [...linked, ...alone.slice(0, mostUnlinked)], note };
}

/** As in "9 topics · 4 streams · 1 query". */
export function census(nodes: FlowNode[]): string {
  const kinds = Map.groupBy(nodes, (node) => (node.kind === "source" ? node.of.kind : node.kind));
  return (["connector", "topic", "stream", "table", "query"] as const)
    .flatMap((kind) => (kinds.has(kind) ? counted(kinds.get(kind)?.length ?? 0, kind) : []))
    .join(" · ")
    .replace("querys", "queries");
}
