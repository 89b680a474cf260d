import { call } from "../api";
import type { CellList } from "./cell-list";
import type { Description } from "./description";

const pauseMs = 120;

/** Keeps each SQL cell's kind and effect up to date. The server knows KSQL, so it is asked. */
export class Describer {
  readonly #cells: CellList;
  readonly #tables: () => string[];
  #timer = 0;
  #asked = 0;

  constructor(cells: CellList, tables: () => string[]) {
    this.#cells = cells;
    this.#tables = tables;
  }

  refresh(): void {
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.#ask(), pauseMs);
  }

  /** All cells go together, since a SET or a CREATE changes what the cells below it do. */
  async #ask(): Promise<void> {
    const asked = ++this.#asked;
    const cells = this.#cells.sql;
    const body = { cells: cells.map((cell) => cell.data.text), tables: this.#tables() };
    // Without the server nothing can run, and its return brings a refresh.
    const descriptions = await call<Description[]>("POST", "/describe", body).catch(() => undefined);
    if (!descriptions || asked !== this.#asked) return;
    for (const [i, cell] of cells.entries()) cell.describe(descriptions[i]);
  }
}
