import { type Child, h } from "../dom";
import { ListTable } from "../explore/list-table";
import { figureCell, type Reading, rateText } from "../explore/overview";
import { anchor } from "../explore/parts";
import { describe, pageOf } from "./describe";
import type { FlowNode, Lineage } from "./lineage";
import { isOffered, offer } from "./offer";

const mostLinks = 3;

/** The graph's nodes and links as a table. */
export function flowTable(lineage: () => Lineage, reading: () => Reading): ListTable<FlowNode> {
  const about = (node: FlowNode) => describe(node, reading());
  const links = (ids: string[]) => linksTo(ids.flatMap((id) => lineage().get(id) ?? []));
  return new ListTable<FlowNode>({
    what: "nodes",
    name: ({ id }) => id,
    label: ({ name }) => name,
    link: ({ id }) => pageOf(id),
    text: (node) => about(node).status,
    icon: (node) => about(node).sign,
    empty: () => [],
    columns: [
      { title: "Kind", width: 96, cell: (node) => about(node).noun, sortBy: (node) => about(node).noun },
      {
        title: "State",
        width: "minmax(190px, 1.5fr)",
        cell: (node) => h("span", `clip ${about(node).tone ?? ""}`, about(node).status),
        sortBy: (node) => about(node).status,
      },
      {
        title: "Rate",
        width: 104,
        numeric: true,
        cell: (node) => figureCell(rateText(rateOf(node), reading())),
        sortBy: rateOf,
      },
      { title: "Fed by", width: "minmax(160px, 2fr)", cell: ({ inputs }) => links(inputs.map(({ from }) => from)) },
      {
        title: "Feeds",
        width: "minmax(160px, 2fr)",
        cell: (node) => [...links(node.outputs.map(({ to }) => to)), isOffered(node) && offer(node)],
      },
    ],
  });
}

function rateOf(node: FlowNode): number | undefined {
  if (node.kind === "connector") return node.outputs.length === 1 ? node.outputs[0]?.rate : undefined;
  return node.kind === "query" ? node.of.outRate : node.of.rate;
}

function linksTo(nodes: FlowNode[]): Child[] {
  const links = nodes.slice(0, mostLinks).map((node) => {
    const { noun, sign } = describe(node, {});
    return Object.assign(anchor(pageOf(node.id), node.name, sign), { ariaLabel: `${noun} ${node.name}` });
  });
  return [...links, nodes.length > mostLinks && h("span", "meta", `and ${nodes.length - mostLinks} more`)];
}
