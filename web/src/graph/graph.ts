import { type Child, h } from "../dom";
import { Edge, svg } from "./edge";
import { type Cell, type Link, layout, type Vertex } from "./layout";
import { PanZoom } from "./pan-zoom";
import { corner, type Grid, route, widthOf } from "./route";

export interface GraphNode extends Vertex {
  /** The graph gives it a place, a size and a turn at the focus. Make it a button if it can be chosen. */
  element: HTMLElement;
  /** The least width that shows its text. Without one, it has the grid's. */
  width?: number;
}

export interface GraphOptions {
  /** The name of the graph, for screen readers. */
  label: string;
  grid: Grid;
  tight?: boolean;
  /** Goes before the zoom buttons. */
  legend?: Child[];
}

const margin = { x: 16, top: 44, bottom: 48 };

/**
 * Nodes and labelled arrows that can be panned and zoomed. It is one tab stop: arrows go from node to node,
 * + and - zoom, and 0 fits. Give its element a height, or it takes that of the drawing.
 */
export class Graph {
  readonly element = h("div", "graph");
  readonly view = new PanZoom();
  readonly #options: GraphOptions;
  readonly #lines = svg("g");
  readonly #labels = svg("g");
  #grid: Grid;
  #nodes = new Map<string, GraphNode>();
  #edges = new Map<string, Edge>();
  #cells = new Map<string, Cell>();
  #current?: GraphNode;

  constructor(options: GraphOptions) {
    this.#options = options;
    this.#grid = options.grid;
    const drawing = svg("svg", "graph-edges");
    drawing.ariaHidden = "true";
    drawing.append(this.#lines, this.#labels);
    const { element, controls } = this.view;
    this.pin(drawing, { column: 0, row: 0 });
    element.role = "group";
    element.ariaLabel = options.label;
    element.addEventListener("keydown", (event) => this.#move(event));
    element.addEventListener("focusin", ({ target }) => this.#makeCurrent(this.#holding(target)));
    this.element.append(element, h("div", "graph-tools row meta", ...(options.legend ?? []), ...controls));
  }

  get edges(): Iterable<Edge> {
    return this.#edges.values();
  }

  get cells(): ReadonlyMap<string, Cell> {
    return this.#cells;
  }

  edge(from: string, to: string): Edge | undefined {
    return this.#edges.get(keyOf({ from, to }));
  }

  /** Lays the graph out. With keep, the nodes that it already has stay where they are. */
  show(nodes: GraphNode[], links: Link[], keep = false): void {
    this.#cells = layout(nodes, links, { tight: this.#options.tight, keep: keep ? this.#cells : undefined });
    this.#sizeColumns(nodes, keep);
    const focused = this.view.sheet.matches(":focus-within");
    this.#showNodes(nodes);
    this.#showEdges(links);
    if (focused && !this.view.sheet.matches(":focus-within")) this.#current?.element.focus({ preventScroll: true });
  }

  /** Focuses a node or, if there is no such node, the one whose turn it is. */
  focus(id: string): void {
    (this.#nodes.get(id) ?? this.#current)?.element.focus();
  }

  /** Scrolls to a node, unless it is in view. */
  reveal(id: string): void {
    const element = this.#nodes.get(id)?.element;
    if (!element) return;
    this.#makeCurrent(this.#nodes.get(id));
    element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  columnWidth(column: number): number {
    return widthOf(column, this.#grid);
  }

  /** Puts an element on the sheet, with its corner at that of a cell. */
  pin(element: HTMLElement | SVGElement, cell: Cell): void {
    const { x, y } = corner(cell, this.#grid);
    // With a transform on each of hundreds of nodes, the browser is slow to scroll.
    element.style.left = `${margin.x + x}px`;
    element.style.top = `${margin.top + y}px`;
    if (element.parentNode !== this.view.sheet) this.view.sheet.append(element);
  }

  /** A column is narrower than the grid only if the window lacks the room, and no narrower than its nodes need. */
  #sizeColumns(nodes: GraphNode[], keep: boolean): void {
    const { grid } = this.#options;
    const needs: number[] = [];
    for (const { id, width = grid.width } of nodes) {
      const { column } = this.#cell(id);
      needs[column] = Math.max(needs[column] ?? 0, width);
    }
    const room = this.view.element.clientWidth - 2 * margin.x + grid.gapX;
    const share = Math.min(Math.floor(room / needs.length) - grid.gapX, grid.width);
    const kept = (keep && this.#grid.widths) || [];
    const widths = Array.from(needs, (need = 0, column) => kept[column] ?? Math.max(need, share, 0));
    this.#grid = { ...grid, widths };
  }

  #showNodes(nodes: GraphNode[]): void {
    const grid = this.#grid;
    const next = new Map(nodes.map((node) => [node.id, node]));
    for (const [id, { element }] of this.#nodes) if (next.get(id)?.element !== element) element.remove();
    this.#nodes = next;
    const far = { column: 0, row: 0 };
    for (const { id, element, rows = 1 } of nodes) {
      const cell = this.#cell(id);
      element.style.width = `${widthOf(cell.column, grid)}px`;
      element.style.height = `${rows * (grid.height + grid.gapY) - grid.gapY}px`;
      element.tabIndex = -1;
      this.pin(element, cell);
      far.column = Math.max(far.column, cell.column);
      far.row = Math.max(far.row, cell.row + rows - 1);
    }
    const { x, y } = corner(far, grid);
    this.view.resize(x + widthOf(far.column, grid) + 2 * margin.x, y + grid.height + margin.top + margin.bottom);
    this.#makeCurrent(next.get(this.#current?.id ?? "") ?? nodes[0]);
  }

  #showEdges(links: Link[]): void {
    const shown = links.filter(({ from, to }) => this.#nodes.has(from) && this.#nodes.has(to));
    this.#edges = new Map(shown.map((link) => [keyOf(link), this.#edges.get(keyOf(link)) ?? new Edge(link)]));
    const edges = [...this.edges];
    const [leaving, entering] = [tally(edges.map((edge) => edge.from)), tally(edges.map((edge) => edge.to))];
    const occupied = this.#occupied();
    for (const edge of edges) {
      const [from, to] = [this.#cell(edge.from), this.#cell(edge.to)];
      const blocked = occupied[from.row]?.some((column) => from.column < column && column < to.column) ?? false;
      const fan = (leaving.get(edge.from) ?? 0) - (entering.get(edge.to) ?? 0);
      edge.draw(route({ from, to, blocked, fan }, this.#grid));
    }
    this.#lines.replaceChildren(...edges.map((edge) => edge.element));
    this.#labels.replaceChildren(...edges.map((edge) => edge.labels));
  }

  /** The columns that have a node, by row. */
  #occupied(): number[][] {
    const columns: number[][] = [];
    for (const { id, rows = 1 } of this.#nodes.values()) {
      const { column, row } = this.#cell(id);
      for (let r = row; r < row + rows; r++) columns[r] = [...(columns[r] ?? []), column];
    }
    return columns;
  }

  #cell(id: string): Cell {
    return this.#cells.get(id) ?? { column: 0, row: 0 };
  }

  #holding(target: EventTarget | null): GraphNode | undefined {
    return [...this.#nodes.values()].find(({ element }) => element.contains(target as Node));
  }

  #makeCurrent(node: GraphNode | undefined): void {
    if (!node) return;
    if (this.#current) this.#current.element.tabIndex = -1;
    node.element.tabIndex = 0;
    this.#current = node;
  }

  #move(event: KeyboardEvent): void {
    const id = this.#holding(event.target)?.id;
    const candidates = id === undefined || event.altKey ? undefined : this.#towards(event.key, id);
    if (id === undefined || !candidates) return;
    event.preventDefault();
    event.stopPropagation();
    const here = this.#cell(id);
    const distance = (other: string) =>
      100 * Math.abs(this.#cell(other).row - here.row) + Math.abs(this.#cell(other).column - here.column);
    const [nearest] = candidates.sort((a, b) => distance(a) - distance(b));
    this.#nodes.get(nearest ?? id)?.element.focus();
  }

  /** Left and right follow edges. Up and down go by rows, and so reach every part of the graph. */
  #towards(key: string, id: string): string[] | undefined {
    const inRows = (sign: number) =>
      [...this.#nodes.keys()].filter((other) => Math.sign(this.#cell(other).row - this.#cell(id).row) === sign);
    switch (key) {
      case "ArrowLeft":
        return [...this.edges].flatMap(({ from, to }) => (to === id ? from : []));
      case "ArrowRight":
        return [...this.edges].flatMap(({ from, to }) => (from === id ? to : []));
      case "ArrowUp":
        return inRows(-1);
      case "ArrowDown":
        return inRows(1);
      default:
        return undefined;
    }
  }
}

export function keyOf({ from, to }: Link): string {
  return JSON.stringify([from, to]);
}

function tally(ids: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}
