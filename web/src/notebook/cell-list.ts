import type { Cell } from "./cell";
import type { CellData, CellKind, LoadedCell } from "./document";
import { ProseCell } from "./prose-cell";
import { SqlCell, type SqlContext } from "./sql-cell";

/** The cells in their order, and which one is selected. Every change dispatches "edit" on the element. */
export class CellList {
  readonly #element: HTMLElement;
  readonly #context: SqlContext;
  readonly #deleted: { data: CellData; position: number }[] = [];
  #selected?: Cell;

  constructor(element: HTMLElement, context: SqlContext) {
    this.#element = element;
    this.#context = context;
    element.addEventListener("focusin", ({ target }) =>
      this.#mark(this.all.find((cell) => cell.contains(target as Node))),
    );
  }

  get all(): Cell[] {
    return [...this.#element.children] as Cell[];
  }

  get sql(): SqlCell[] {
    return this.all.filter((cell) => cell instanceof SqlCell);
  }

  get selected(): Cell | undefined {
    return this.#selected;
  }

  /** The selected cell's position, or -1. */
  get position(): number {
    return this.#selected ? this.all.indexOf(this.#selected) : -1;
  }

  load(cells: LoadedCell[]): void {
    this.#element.append(...cells.map((cell) => this.#create(cell)));
  }

  /** Selects a cell in command mode. */
  select(cell: Cell | undefined): void {
    this.#mark(cell);
    cell?.focus({ preventScroll: true });
    cell?.scrollIntoView({ block: "nearest" });
  }

  step(by: number): void {
    this.select(this.all[Math.max(0, this.position + by)] ?? this.#selected);
  }

  insert(position: number, data: CellData): Cell {
    const cell = this.#create(data);
    this.#element.insertBefore(cell, this.all[Math.max(0, position)] ?? null);
    this.select(cell);
    this.#edited();
    return cell;
  }

  add(position: number, kind: CellKind, text = ""): Cell {
    return this.insert(position, { kind, text, attrs: {}, origin: "" });
  }

  /** Moves the neighbour rather than the selected cell, which so keeps its focus and scroll position. */
  move(by: -1 | 1): void {
    const neighbour = this.all[this.position + by];
    if (!this.#selected || !neighbour) return;
    if (by < 0) this.#selected.after(neighbour);
    else this.#selected.before(neighbour);
    this.select(this.#selected);
    this.#edited();
  }

  convert(kind: CellKind): void {
    const cell = this.#selected;
    if (!cell || cell.data.kind === kind) return;
    this.insert(this.position, { ...cell.data, kind });
    cell.dispose();
    this.#edited();
  }

  /** Deletes the selected cell, and reports whether there was one. */
  delete(): boolean {
    const { selected: cell, position } = this;
    if (!cell) return false;
    this.#deleted.push({ data: cell.data, position });
    cell.dispose();
    this.select(this.all[position] ?? this.all.at(-1));
    this.#edited();
    return true;
  }

  undoDelete(): void {
    const last = this.#deleted.pop();
    if (last) this.insert(last.position, last.data);
  }

  #create(cell: LoadedCell): Cell {
    return cell.kind === "sql" ? new SqlCell(cell, this.#context) : new ProseCell(cell);
  }

  #mark(cell: Cell | undefined): void {
    if (cell === this.#selected) return;
    const previous = this.#selected;
    this.#selected = cell;
    previous?.classList.remove("selected");
    cell?.classList.add("selected");
  }

  #edited(): void {
    this.#element.dispatchEvent(new Event("edit", { bubbles: true }));
  }
}
