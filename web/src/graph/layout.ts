// Lays a directed graph out on a grid, from left to right. It makes straight lines of paths, and can add to an
// earlier layout without moving anything in it.

export interface Vertex {
  id: string;
  /** The leftmost column that it may have. */
  column?: number;
  /** How many rows it covers. Edges meet it in the first. */
  rows?: number;
}

export interface Link {
  from: string;
  to: string;
}

export interface Cell {
  column: number;
  row: number;
}

export interface LayoutOptions {
  /** Puts each input just before what it feeds, and not as far left as it can go. */
  tight?: boolean;
  /** Vertices that are in here stay where they are. */
  keep?: ReadonlyMap<string, Cell>;
}

interface Node extends Cell {
  vertex: Vertex;
  inputs: Node[];
  outputs: Node[];
  placed: boolean;
}

/** Earlier vertices and links go higher. A cycle is opened at the link that closes it. */
export function layout(vertices: Vertex[], links: Link[], { tight, keep }: LayoutOptions = {}): Map<string, Cell> {
  const nodes = new Map<string, Node>();
  for (const vertex of vertices) {
    const kept = keep?.get(vertex.id);
    nodes.set(vertex.id, { vertex, inputs: [], outputs: [], column: 0, row: 0, ...kept, placed: Boolean(kept) });
  }
  const ordered = connect(nodes, links);
  for (const node of ordered) {
    if (!node.placed) node.column = Math.max(node.vertex.column ?? 0, ...node.inputs.map((one) => one.column + 1));
  }
  for (const node of tight ? ordered.toReversed() : []) {
    if (!node.placed && node.outputs.length > 0) node.column = Math.min(...node.outputs.map((one) => one.column)) - 1;
  }
  new Rows().place([...nodes.values()]);
  return new Map([...nodes].map(([id, { column, row }]) => [id, { column, row }]));
}

/** Fills in inputs and outputs, but for the links that close cycles, and returns each node before its outputs. */
function connect(nodes: Map<string, Node>, links: Link[]): Node[] {
  const fed = new Set<Node>();
  for (const link of links) {
    const [from, to] = [nodes.get(link.from), nodes.get(link.to)];
    if (!from || !to) continue;
    from.outputs.push(to);
    fed.add(to);
  }
  const seen = new Set<Node>();
  const finished = new Set<Node>();
  function visit(node: Node): void {
    if (seen.has(node)) return;
    seen.add(node);
    node.outputs.forEach(visit);
    node.outputs = node.outputs.filter((output) => finished.has(output));
    for (const output of node.outputs) output.inputs.push(node);
    finished.add(node);
  }
  for (const node of nodes.values()) if (!fed.has(node)) visit(node);
  nodes.forEach(visit);
  return [...finished].reverse();
}

/** Gives rows to nodes that have columns, a path at a time. */
class Rows {
  readonly #taken: Set<number>[] = [];

  place(nodes: Node[]): void {
    const kept = nodes.filter((node) => node.placed);
    for (const node of kept) this.#take([node], node.row);
    const pending = kept.toReversed();
    this.#spread(pending);
    for (const node of nodes) if (!node.placed) this.#spread(this.#placePath(node, this.#taken.length));
  }

  /** Places all that is linked to the pending nodes, the last one's first, so that branches nest and do not cross. */
  #spread(pending: Node[]): void {
    for (let node = pending.at(-1); node; node = pending.at(-1)) {
      const next = nearest(node, node.outputs) ?? nearest(node, node.inputs);
      if (next) pending.push(...this.#placePath(next, node.row));
      else pending.pop();
    }
  }

  /** Puts a path through the node in the first row, from the given one, that has room for all of it. */
  #placePath(through: Node, from: number): Node[] {
    const path = [...follow(through, "inputs").reverse(), through, ...follow(through, "outputs")];
    const cells = cellsOf(path);
    let row = from;
    while (cells.some((cell) => this.#taken[row + cell.row]?.has(cell.column))) row++;
    this.#take(path, row);
    return path;
  }

  #take(path: Node[], row: number): void {
    for (const node of path) Object.assign(node, { row, placed: true });
    for (const cell of cellsOf(path)) {
      this.#taken[row + cell.row] = (this.#taken[row + cell.row] ?? new Set()).add(cell.column);
    }
  }
}

function nearest(node: Node, others: Node[]): Node | undefined {
  const distance = (other: Node) => Math.abs(other.column - node.column);
  let best: Node | undefined;
  for (const other of others) if (!other.placed && (!best || distance(other) < distance(best))) best = other;
  return best;
}

function follow(node: Node, way: "inputs" | "outputs"): Node[] {
  const next = nearest(node, node[way]);
  return next ? [next, ...follow(next, way)] : [];
}

/** What a path in row 0 covers, with the columns that its links pass over. */
function cellsOf(path: Node[]): Cell[] {
  return path.flatMap(({ column, vertex }, i) => {
    const passed = (path[i + 1]?.column ?? column + 1) - column - 1;
    return [
      ...Array.from({ length: vertex.rows ?? 1 }, (_, row) => ({ column, row })),
      ...Array.from({ length: passed }, (_, k) => ({ column: column + k + 1, row: 0 })),
    ];
  });
}
