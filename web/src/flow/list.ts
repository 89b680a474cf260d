import { type Child, h } from "../dom";
import { explorer } from "../explore/explorer";
import { ListTable } from "../explore/list-table";
import { type Reading, rateText } from "../explore/overview";
import { anchor } from "../explore/parts";
import { linkButton } from "../queries/links";
import { figureCell } from "../queries/lists";
import { createStreamPage, describe, pageOf } from "./describe";
import { type FlowNode, isUndeclared, nameIn } from "./lineage";

const mostLinks = 3;

/** The graph's nodes and links as a table. */
export function flowTable(reading: () => Reading): ListTable<FlowNode> {
  const about = (node: FlowNode) => describe(node, reading());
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
      { title: "Feeds", width: "minmax(160px, 2fr)", cell: feeds },
    ],
  });
}

function rateOf(node: FlowNode): number | undefined {
  if (node.kind === "connector") return node.outputs.length === 1 ? node.outputs[0]?.rate : undefined;
  return node.kind === "query" ? node.of.outRate : node.of.rate;
}

function feeds(node: FlowNode): Child[] {
  const offered = isUndeclared(node) && !explorer().readOnly;
  const offer = offered && linkButton(createStreamPage(node), "plus", "Create stream", "flow-offer row");
  return [...links(node.outputs.map(({ to }) => to)), offer];
}

function links(ids: string[]): Child[] {
  const more = ids.length > mostLinks && h("span", "meta", `and ${ids.length - mostLinks} more`);
  return [...ids.slice(0, mostLinks).map((id) => anchor(pageOf(id), nameIn(id))), more];
}
