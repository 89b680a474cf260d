// The places in a notebook that have a name: headings, and SQL cells with a title or an id.
import type { Cell } from "./cell";
import { ProseCell } from "./prose-cell";
import { SqlCell } from "./sql-cell";

export interface Place {
  cell: Cell;
  /** The heading, or the SQL cell itself. */
  element: HTMLElement;
  label: string;
  /** 1 to 6 for a heading, and 0 for a cell. */
  level: number;
  /** What follows # in a link to it. A cell has none until it is first linked to. */
  anchor?: string;
}

export function placesOf(cells: Cell[]): Place[] {
  const anchors = new Set<string>();
  return cells.flatMap((cell): Place[] => {
    if (cell instanceof SqlCell)
      return cell.name ? [{ cell, element: cell, label: cell.name, level: 0, anchor: cell.data.attrs?.id }] : [];
    return blocksOf(cell)
      .filter(levelOf)
      .map((element) => {
        const label = element.textContent ?? "";
        const anchor = unique(slug(label), anchors);
        anchors.add(anchor);
        return { cell, element, label, level: levelOf(element), anchor };
      });
  });
}

/** The parts of a cell that a section can begin or end at. */
export function blocksOf(cell: Cell): HTMLElement[] {
  return cell instanceof ProseCell ? ([...cell.prose.children] as HTMLElement[]) : [cell];
}

export function levelOf(block: Element): number {
  return Number(block.tagName.match(/^H([1-6])$/)?.[1] ?? 0);
}

/** Spells an anchor as code hosts do for a heading, so that a README's own links work. */
export function slug(text: string): string {
  return text
    .trim()
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_ -]/gu, "")
    .replaceAll(" ", "-");
}

export function unique(name: string, taken: Set<string | undefined>): string {
  let free = name;
  for (let n = 1; taken.has(free); n++) free = `${name}-${n}`;
  return free;
}

/** Finds what a URL's fragment names: a cell's id, a heading, line-N of the file, or cell-N. */
export function locate(cells: Cell[], fragment: string): Pick<Place, "cell" | "element"> | undefined {
  const named = placesOf(cells).filter(
    ({ anchor }) => anchor && (anchor === fragment || encodeURIComponent(anchor) === fragment),
  );
  const [, unit, n] = fragment.match(/^(line|cell)-(\d+)$/) ?? [];
  // A SQL cell begins with its fence, a line before its text.
  const atLine = cells.findLast((cell) => (cell.line ?? Infinity) - Number(cell instanceof SqlCell) <= Number(n));
  const cell = unit === "line" ? (atLine ?? cells[0]) : cells[Number(n) - 1];
  return named.find(({ level }) => level === 0) ?? named[0] ?? (cell && { cell, element: cell });
}
