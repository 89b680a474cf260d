import { arrange } from "../dom";
import type { Cell } from "./cell";
import type { CellData, CellKind, LoadedCell } from "./document";
import { pairUp } from "./pair-up";
import { ProseCell } from "./prose-cell";
import { SqlCell, type SqlContext } from "./sql-cell";

/** So many SQL cells have their editors from the start. The others get theirs as they come near the view. */
const eagerCells = 12;

/** The cells in their order, and which one is selected. Every change dispatches "edit" on the element. */
export class CellList {
  readonly #element: HTMLElement;
  readonly #context: SqlContext;
  readonly #deleted: { data: CellData; position: number }[] = [];
  readonly #nearness: IntersectionObserver;
  #selected?: Cell;

  constructor(element: HTMLElement, context: SqlContext) {
    this.#element = element;
    this.#context = context;
    this.#nearness = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) if (isIntersecting) this.#cameNear(target as Cell);
      },
      { root: element.closest(".scroller"), rootMargin: "100%" },
    );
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

  get canUndo(): boolean {
    return this.#deleted.length > 0;
  }

  get canMerge(): boolean {
    return this.#selected !== undefined && this.all[this.position + 1]?.data.kind === this.#selected.data.kind;
  }

  /** Shows the file's cells, which is no edit. A cell that is still there keeps its results, caret and queries. */
  load(loaded: LoadedCell[]): void {
    const old = this.all;
    const partners = pairUp(
      old.map(({ data }) => data),
      loaded,
    ).map((position) => old[position]);
    for (const cell of old) if (!partners.includes(cell)) cell.dispose();
    // A new editor has the page laid out if that has changed, so all are built before any cell is placed.
    const eager = loaded.filter(({ kind }) => kind === "sql").slice(0, eagerCells);
    const cells = loaded.map((data, i) => {
      partners[i]?.load(data);
      return partners[i] ?? this.#create(data, eager.includes(data));
    });
    arrange(this.#element, cells);
    if (!this.#selected?.isConnected) this.#mark(undefined);
  }

  /** Selects a cell in command mode. */
  select(cell: Cell | undefined): void {
    this.#mark(cell);
    cell?.dispatchEvent(new Event("reveal", { bubbles: true }));
    cell?.focus({ preventScroll: true });
    cell?.scrollIntoView({ block: "nearest" });
  }

  /** Selects the next or the previous cell that is not folded away, and reports whether there was one. */
  step(by: -1 | 1): boolean {
    const ahead = by > 0 ? this.all.slice(this.position + 1) : this.all.slice(0, Math.max(0, this.position)).reverse();
    const next = ahead.find((cell) => !cell.hidden);
    this.select(next ?? this.#selected ?? this.all[0]);
    return next !== undefined;
  }

  insert(position: number, data: CellData): Cell {
    const cell = this.#create(this.#withoutTakenId(data));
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
    const { position } = this;
    cell.dispose();
    this.insert(position, { ...cell.data, kind });
  }

  /** Moves what follows the caret into a new cell. */
  split(): void {
    const cell = this.#selected;
    if (!cell) return;
    const { kind, text } = cell.data;
    const { from } = cell.editor.selection;
    cell.setText(text.slice(0, from).trimEnd());
    this.add(this.position + 1, kind, text.slice(from).replace(/^\s*\n|^ +/, "")).edit();
  }

  /** Appends the cell below, which counts as deleted so that its attributes can be had back. */
  merge(): void {
    const { selected: cell, position } = this;
    const below = this.all[position + 1];
    if (!cell || !below) return;
    this.#remove(below);
    cell.setText([cell.data.text, below.data.text].filter(Boolean).join("\n\n"));
    this.#edited();
  }

  delete(): void {
    const { selected: cell, position } = this;
    if (!cell) return;
    this.#remove(cell);
    this.select(this.all[position] ?? this.all.at(-1));
    this.#edited();
  }

  undoDelete(): void {
    const last = this.#deleted.pop();
    if (last) this.insert(last.position, last.data);
  }

  #remove(cell: Cell): void {
    this.#deleted.push({ data: cell.data, position: this.all.indexOf(cell) });
    cell.dispose();
  }

  /** A copy must not take over the links to its original. */
  #withoutTakenId(data: CellData): CellData {
    const { id, ...others } = data.attrs ?? {};
    return id && this.sql.some((cell) => cell.data.attrs?.id === id) ? { ...data, attrs: others } : data;
  }

  #create(data: LoadedCell, eager = true): Cell {
    if (data.kind !== "sql") return new ProseCell(data);
    const cell = new SqlCell(data, this.#context);
    if (eager) cell.buildEditor();
    else this.#nearness.observe(cell);
    return cell;
  }

  #cameNear(cell: Cell): void {
    this.#nearness.unobserve(cell);
    if (cell.isConnected) cell.buildEditor();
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
