import type { Cell } from "./layout";

/** The size of a node and the gaps between nodes, in pixels. */
export interface Grid {
  width: number;
  /** The columns that have a width of their own. */
  widths?: readonly number[];
  height: number;
  gapX: number;
  gapY: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Route {
  path: string;
  /** Where the arrow's point is. It always points right. */
  tip: Point;
  label: Point;
}

export interface Ends {
  from: Cell;
  to: Cell;
  /** A node lies between them, in the row that the edge starts in. */
  blocked: boolean;
  /** Positive if more edges leave its start than enter its end, and negative if fewer. The label avoids the crowd. */
  fan: number;
}

/** Edges that turn meet a node this far from its middle, to stay clear of one that is straight. */
const portOffset = 12;
const tipLength = 6;

export function widthOf(column: number, grid: Grid): number {
  return grid.widths?.[column] ?? grid.width;
}

export function corner({ column, row }: Cell, grid: Grid): Point {
  let x = 0;
  for (let before = 0; before < column; before++) x += widthOf(before, grid) + grid.gapX;
  return { x, y: row * (grid.height + grid.gapY) };
}

/** An edge turns only in the gaps between columns, and passes nodes in the gaps between rows. */
export function route({ from, to, blocked, fan }: Ends, grid: Grid): Route {
  const [source, target] = [corner(from, grid), corner(to, grid)];
  const backward = to.column <= from.column;
  const down = Math.sign(to.row - from.row);
  const start = { x: source.x + widthOf(from.column, grid), y: source.y + grid.height / 2 };
  const tip = { x: target.x, y: target.y + grid.height / 2 };

  if (backward || blocked) {
    const lane = down < 0 ? source.y - grid.gapY / 2 : source.y + grid.height + grid.gapY / 2;
    start.y += Math.sign(lane - start.y) * portOffset;
    tip.y += Math.sign(lane - tip.y) * portOffset;
    const reach = grid.gapX / 2;
    const [enter, leave] = backward ? [start.x, tip.x] : [start.x + grid.gapX, tip.x - grid.gapX];
    const first = `C${start.x + reach} ${start.y} ${start.x + reach} ${lane} ${enter} ${lane}`;
    const last = `C${tip.x - reach} ${lane} ${tip.x - reach} ${tip.y} ${tip.x - tipLength} ${tip.y}`;
    const passed = backward ? -widthOf(from.column, grid) : widthOf(from.column + 1, grid);
    const label = { x: enter + passed / 2, y: lane + 10 };
    return { path: `M${start.x} ${start.y}${first}H${leave}${last}`, tip, label };
  }

  const turn = tip.x - grid.gapX;
  if (turn === start.x) start.y += down * portOffset;
  tip.y -= down * portOffset;
  const middle = turn + grid.gapX / 2;
  const path = `M${start.x} ${start.y}H${turn}C${middle} ${start.y} ${middle - tipLength} ${tip.y} ${tip.x - tipLength} ${tip.y}`;
  const aside = down * ((grid.height + grid.gapY) / 2 - portOffset);
  const y = (fan > 0 ? tip.y - aside : start.y + aside) + (down === 0 ? 0 : 10);
  const x = middle - 2 + (down === 0 ? 8 * Math.sign(fan) : 0);
  return { path, tip, label: turn > start.x ? { x: start.x + grid.gapX / 2, y: start.y } : { x, y } };
}
