// Where panels stand on the grid. They never overlap, and each rises as far as it can.
import { viewNamed } from "../chart/spec";
import { clamp } from "../clamp";
import type { Part } from "../watch/messages";

export const columns = 12;
const [maxHeight, maxRow] = [24, 999];

/** Its column and row count from 0, where a fence counts them from 1. */
export interface Box {
  col: number;
  row: number;
  width: number;
  height: number;
}

/** Panels with no position follow the others in rows. Those with no width either share what their row has left. */
export function layOut(parts: Pick<Part, "attrs" | "html">[]): Box[] {
  // The more charts and tables there are, the smaller each is, so that all fit on one display.
  const large = parts.filter((part) => !isSmall(part)).length;
  const wishes = parts.map((part) => wishOf(part, large <= 4 ? 6 : large <= 9 ? 4 : 3));
  const placed = wishes.filter(({ placed }) => placed).map(({ box }) => box);
  let line: typeof wishes = [];
  const used = () => line.reduce((sum, { box }) => sum + box.width, 0);
  let row = maxRow + maxHeight;
  const finishLine = () => {
    const flexible = line.filter(({ flexible }) => flexible);
    for (let i = 0; flexible.length > 0 && used() < columns; i++) (flexible[i % flexible.length] as Wish).box.width++;
    line.reduce((col, { box }) => Object.assign(box, { col, row }).col + box.width, 0);
    [line, row] = [[], row + maxHeight];
  };
  for (const wish of wishes.filter(({ box }) => !placed.includes(box))) {
    const [first] = line;
    const unlike = first && wish.flexible && first.flexible && first.box.height !== wish.box.height;
    if (used() + wish.box.width > columns || unlike) finishLine();
    line.push(wish);
  }
  finishLine();
  return settled(wishes.map(({ box }) => box));
}

interface Wish {
  box: Box;
  placed: boolean;
  flexible: boolean;
}

function isSmall({ attrs, html }: Pick<Part, "attrs" | "html">): boolean {
  return html !== undefined || viewNamed(attrs.view) === "number";
}

function wishOf(part: Pick<Part, "attrs" | "html">, largeWidth: number): Wish {
  const [{ attrs }, small] = [part, isSmall(part)];
  const whole = (name: string, most: number) =>
    /^\d+$/.test(attrs[name] ?? "") ? clamp(Number(attrs[name]), 1, most) : undefined;
  const [col, row, width] = [whole("col", columns), whole("row", maxRow), whole("width", columns)];
  const size = { width: width ?? (small ? 3 : largeWidth), height: whole("height", maxHeight) ?? (small ? 2 : 4) };
  const placed = col !== undefined || row !== undefined;
  return { box: inside({ col: (col ?? 1) - 1, row: (row ?? maxRow) - 1, ...size }), placed, flexible: !width };
}

export function attrsOf({ col, row, width, height }: Box): Record<string, string> {
  return { col: `${col + 1}`, row: `${row + 1}`, width: `${width}`, height: `${height}` };
}

/** Gives one box another place or size. A lone box in its way takes its old place if it fits, and others move down. */
export function moved(boxes: Box[], which: number, wanted: Box): Box[] {
  const [origin, target] = [boxes[which] as Box, inside(wanted)];
  const all = boxes.with(which, target);
  const [only, ...more] = all.filter((box) => box !== target && overlap(box, target));
  if (only && more.length === 0 && only.row === origin.row && only.row === target.row) {
    const col = only.col > origin.col ? origin.col : origin.col + origin.width - only.width;
    const swapped = inside({ ...only, col });
    if (!all.some((box) => box !== only && overlap(box, swapped))) all[all.indexOf(only)] = swapped;
  }
  return settled(settled(all, target));
}

/** Moves a box by the least that changes its place, and sideways past a neighbour rather than over it. */
export function nudged(boxes: Box[], which: number, across: number, down: number): Box[] {
  const box = boxes[which] as Box;
  const outcomes = Array.from({ length: maxHeight }, (_, i) =>
    moved(boxes, which, { ...box, col: box.col + across * (i + 1), row: box.row + down * (i + 1) }),
  ).filter((outcome) => outcome[which]?.col !== box.col || outcome[which].row !== box.row);
  const keepsRows = (outcome: Box[]) => outcome.every(({ row }, i) => row === boxes[i]?.row);
  return (across !== 0 && outcomes.find(keepsRows)) || (outcomes[0] ?? boxes);
}

export function resized(boxes: Box[], which: number, width: number, height: number): Box[] {
  const box = boxes[which] as Box;
  return moved(boxes, which, { ...box, width: Math.min(width, columns - box.col), height });
}

export function rowsOf(boxes: Box[]): number {
  return Math.max(0, ...boxes.map(({ row, height }) => row + height));
}

/** Stacks boxes from the top down, around one that may be pinned. */
function settled(boxes: Box[], pinned?: Box): Box[] {
  const floors = new Array<number>(columns).fill(0);
  const result = [...boxes];
  const order = [...boxes.entries()].sort(([, a], [, b]) => a.row - b.row || a.col - b.col);
  for (const [i, box] of order.filter(([, box]) => box !== pinned)) {
    const risen = { ...box, row: Math.max(...floors.slice(box.col, box.col + box.width)) };
    if (pinned && overlap(risen, pinned)) risen.row = pinned.row + pinned.height;
    floors.fill(risen.row + box.height, box.col, box.col + box.width);
    result[i] = risen;
  }
  return result;
}

export function overlap(a: Box, b: Box): boolean {
  return a.col < b.col + b.width && b.col < a.col + a.width && a.row < b.row + b.height && b.row < a.row + a.height;
}

function inside({ col, row, width, height }: Box): Box {
  const fitted = clamp(width, 1, columns);
  return {
    col: clamp(col, 0, columns - fitted),
    row: Math.max(0, row),
    width: fitted,
    height: clamp(height, 1, maxHeight),
  };
}
