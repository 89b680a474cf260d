import type { Column } from "../live/messages";
import type { Filter } from "./filter";
import { copyOf } from "./kept-row";
import { type Sort, sorted } from "./sort";
import { listed, type RowStore, type StoredRow } from "./store";

/** A store's rows as the grid lays them out: filtered, sorted, and perhaps held in their places. */
export class Arrangement {
  sort?: Sort;
  filter?: Filter;
  rows: StoredRow[] = [];
  /** How many of the store's rows passed the filter at the last update. */
  matching = 0;
  /** Set while holding keeps something back: new rows, or only a change of order or a removal. */
  behind?: { added: number };
  readonly #columns: Column[];
  readonly #store: RowStore;
  /** The store's count of added rows when rows was last up to date. */
  #added = 0;

  constructor(columns: Column[], store: RowStore) {
    this.#columns = columns;
    this.#store = store;
  }

  /** What rows would be if nothing held them. */
  latest(): StoredRow[] {
    const all = listed(this.#store);
    const kept = this.filter ? all.filter(this.filter) : all;
    return this.sort ? sorted(kept, this.#columns, this.sort) : kept;
  }

  /** With hold, no row leaves its place. Values still change there, and rows may still join at the end. */
  update(hold: boolean): void {
    const latest = this.latest();
    this.matching = latest.length;
    if (hold && this.rows.some((row, i) => row.serial !== latest[i]?.serial)) {
      this.rows = this.#inPlace();
      this.behind = { added: this.#addedSince(latest) };
      return;
    }
    this.rows = latest;
    this.behind = undefined;
    this.#added = this.#store.added;
  }

  #inPlace(): StoredRow[] {
    if (this.rows[0]?.key === undefined) return this.rows;
    const current = new Map(listed(this.#store).map((row) => [row.key, row]));
    return this.rows.map((row) => current.get(row.key) ?? (row.removed ? row : { ...copyOf(row), removed: true }));
  }

  #addedSince(latest: StoredRow[]): number {
    return this.filter ? latest.filter((row) => row.serial >= this.#added).length : this.#store.added - this.#added;
  }
}
