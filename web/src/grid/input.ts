// What the keyboard and the mouse do in a grid.
import { destination, type Extent, headings, type Place, type Selection } from "./selection";

/** In pixels. */
const resizeStep = 24;

/** What they can ask of it. */
export interface Controls {
  selection: Selection;
  extent(): Extent;
  /** The selection has changed. With reveal, the cursor must come into view. */
  selected(reveal: boolean): void;
  sortBy(column: number): void;
  widen(column: number, by: number): void;
  open(place: Place): void;
  copy(): void;
}

export function bindInput(table: HTMLElement, grid: Controls): void {
  table.addEventListener("keydown", (event) => {
    if (!event.altKey && (command(event, grid) || move(event, grid))) event.preventDefault();
  });
  bindMouse(table, grid);
}

/** Reports whether the key was the grid's. The rest, such as Ctrl Enter, are the notebook's. */
function command({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent, grid: Controls): boolean {
  const { selection } = grid;
  const { row, column } = selection.cursor;
  const chord = `${ctrlKey || metaKey ? "mod+" : ""}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`;
  if (chord === "mod+c") grid.copy();
  else if (chord === "mod+a") selection.selectAll(grid.extent().last);
  else if (chord === "escape" && !selection.empty) selection.clear();
  else if (chord === "enter" || chord === " ") row === headings ? grid.sortBy(column) : grid.open({ row, column });
  else if (chord === "shift+arrowleft" && selection.empty) grid.widen(column, -resizeStep);
  else if (chord === "shift+arrowright" && selection.empty) grid.widen(column, resizeStep);
  else return false;
  grid.selected(false);
  return true;
}

function move({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent, grid: Controls): boolean {
  const place = destination(grid.selection.cursor, key, ctrlKey || metaKey, grid.extent());
  if (!place) return false;
  grid.selection.moveTo(place, shiftKey);
  grid.selected(true);
  return true;
}

function bindMouse(table: HTMLElement, grid: Controls): void {
  let dragging = false;
  const select = (place: Place, extend: boolean) => {
    grid.selection.moveTo(place, extend);
    grid.selected(false);
  };
  const on = (type: "mousedown" | "mouseover" | "click" | "dblclick", act: (at: Place, event: MouseEvent) => void) =>
    table.addEventListener(type, (event) => {
      const place = placeOf(event.target as Element);
      if (place && event.button === 0) act(place, event);
    });

  on("mousedown", (place, { shiftKey }) => {
    dragging = true;
    addEventListener("mouseup", () => (dragging = false), { once: true });
    select(place, shiftKey && !grid.selection.empty);
  });
  on("mouseover", (place) => dragging && select(place, true));
  on("click", (place, { target }) => (target as Element).closest(".opener") && grid.open(place));
  on("dblclick", (place, { target }) => (target as Element).closest(".opener, button") || grid.open(place));
}

/** The place of the value that an element is in. The gutter and the filler have none. */
function placeOf(element: Element): Place | undefined {
  const cell = element.closest<HTMLTableCellElement>("tbody td:not(:first-child, :last-child)");
  return cell ? { row: Number(cell.parentElement?.ariaRowIndex) - 2, column: cell.cellIndex - 1 } : undefined;
}
