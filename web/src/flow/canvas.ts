import { h } from "../dom";
import { notReported, type Reading, rateText } from "../explore/overview";
import { Graph, type GraphNode, keyOf } from "../graph/graph";
import type { Link } from "../graph/layout";
import { tool } from "../graph/pan-zoom";
import { Card, cardWidth } from "./card";
import { describe } from "./describe";
import { headingsOf } from "./headings";
import type { FlowLink, FlowNode } from "./lineage";
import { isOffered, offer } from "./offer";

const grid = { width: 216, height: 52, gapX: 70, gapY: 26 };
const headingGap = 16;
const offerPrefix = "create:";
const offerWidth = 140;
/** The words would not fit between two cards, so the legend has them. */
const unknownMark = "?";

/** The lineage as a graph. A node keeps its place until the user asks for a new layout. */
export class Canvas {
  readonly #tidy = tool("layout-grid", "Lay out again", () => this.#layOut(false));
  readonly #unknownKey = h("span", "flow-key row unknown", h("b", "", unknownMark), notReported);
  readonly #graph = new Graph({
    label: "Lineage",
    grid,
    legend: [
      key("", "Rows per second"),
      key("idle", "Quiet"),
      this.#unknownKey,
      key("on", "Path of the selection"),
      h("span", "sep"),
      this.#tidy,
    ],
  });
  readonly element = this.#graph.element;
  readonly #chosen: (id: string) => void;
  #cards = new Map<string, Card>();
  #offers = new Map<string, HTMLElement>();
  #headings: HTMLElement[] = [];
  #nodes: FlowNode[] = [];
  #reading: Reading = {};
  #shape?: string;
  #around = "";

  constructor(chosen: (id: string) => void) {
    this.#chosen = chosen;
  }

  /** Makes the next show start a new layout, and bring a node into view. */
  reset(around: string): void {
    this.#shape = undefined;
    this.#around = around;
  }

  show(nodes: FlowNode[], reading: Reading): void {
    this.#nodes = nodes;
    this.#reading = reading;
    const shape = nodes.flatMap(({ id, outputs }) => [id, ...outputs.map(({ to }) => `>${to}`)]).join("\n");
    if (shape !== this.#shape) this.#layOut(Boolean(this.#shape));
    this.#shape = shape;
    let unreported = false;
    for (const node of nodes) {
      this.#cards.get(node.id)?.show(describe(node, reading));
      for (const { from, to, rate } of node.outputs) {
        const edge = this.#graph.edge(from, to);
        const text = rateText(rate, reading);
        unreported ||= text === notReported;
        edge?.label(text === notReported ? unknownMark : text);
        edge?.element.classList.toggle("idle", rate === 0 && !reading.error);
      }
    }
    this.#unknownKey.hidden = !unreported;
  }

  markSelection(selected: string | undefined, path: Set<FlowLink>): void {
    const on = new Set([...path].map(keyOf));
    for (const [id, { element }] of this.#cards) {
      if (element.ariaPressed !== String(id === selected)) element.ariaPressed = String(id === selected);
    }
    for (const edge of this.#graph.edges) edge.element.classList.toggle("on", on.size > 0 && on.has(keyOf(edge)));
  }

  markMatches(matches: Set<string>, current: string | undefined): void {
    for (const [id, { element }] of this.#cards) {
      element.classList.toggle("match", matches.has(id));
      element.classList.toggle("found", id === current);
    }
  }

  has(id: string): boolean {
    return this.#cards.has(id);
  }

  reveal(id: string): void {
    this.#graph.reveal(id);
  }

  focus(id: string): void {
    this.#graph.focus(id);
  }

  #layOut(keep: boolean): void {
    const nodes = this.#nodes;
    const cardOf = (node: FlowNode) => this.#cards.get(node.id) ?? new Card(node, () => this.#chosen(node.id));
    const undeclared = nodes.filter(isOffered);
    this.#cards = new Map(nodes.map((node) => [node.id, cardOf(node)]));
    this.#offers = new Map(undeclared.map((node) => [node.id, this.#offers.get(node.id) ?? offer(node)]));

    // Topics line up, whether or not a connector fills them.
    const first = nodes.some(({ kind }) => kind === "connector") ? 1 : 0;
    const columnOf = (id: string) => (id.startsWith("connector:") ? 0 : first + Number(!id.startsWith("topic:")));
    const vertices: GraphNode[] = [
      ...nodes.map((node) => ({
        id: node.id,
        element: cardOf(node).element,
        column: columnOf(node.id),
        width: cardWidth(node, describe(node, this.#reading)),
      })),
      ...[...this.#offers].map(([id, element]) => ({ id: offerPrefix + id, element, width: offerWidth })),
    ];
    const offers: Link[] = undeclared.map(({ id }) => ({ from: id, to: offerPrefix + id }));
    this.#graph.show(vertices, [...nodes.flatMap(({ outputs }) => outputs), ...offers], keep);
    for (const { from, to } of offers) this.#graph.edge(from, to)?.element.remove();
    this.#showHeadings();
    if (keep) return;
    this.#graph.view.fitWidth();
    this.reveal(this.#around);
  }

  #showHeadings(): void {
    for (const heading of this.#headings) heading.remove();
    this.#headings = [...headingsOf(this.#nodes, this.#graph.cells)].map(([column, text]) => {
      const heading = h("span", "flow-heading meta clip", text);
      heading.style.width = `${this.#graph.columnWidth(column) + grid.gapX - headingGap}px`;
      this.#graph.pin(heading, { column, row: 0 });
      return heading;
    });
  }
}

function key(kind: string, meaning: string): HTMLElement {
  return h("span", `flow-key row ${kind}`, meaning);
}
