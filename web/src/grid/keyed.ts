import type { Batch, Row, SentRow } from "../live/messages";
import { KeptRow } from "./kept-row";
import { maxCharacters, maxRows, type RowStore, type StoredRow } from "./store";

/** A table's current state: one row a key, in the order the keys first came, or with the newest window first. */
export class Keyed implements RowStore {
  readonly newestFirst: boolean;
  added = 0;
  evicted = 0;
  readonly #rows = new Map<string | undefined, KeptRow>();
  readonly #windowStart?: (row: Row) => number;
  /** Rebuilt when it is next read, so that a burst of new keys costs one pass. */
  #order?: StoredRow[];
  #characters = 0;

  constructor(windowStart?: (row: Row) => number) {
    this.#windowStart = windowStart;
    this.newestFirst = windowStart !== undefined;
  }

  get length(): number {
    return this.#rows.size;
  }

  at(position: number): StoredRow | undefined {
    this.#order ??= this.#ordered();
    return this.#order[position];
  }

  apply(batch: Batch, now: number): void {
    for (const row of batch.rows) {
      const known = this.#rows.get(row.key);
      if (row.deleted) this.#remove(known);
      else if (known) this.#update(known, row, now);
      else this.#add(new KeptRow(row, this.added++, now));
    }
    if (batch.expireBefore) this.#expire(batch.expireBefore);
    this.#evict();
  }

  #add(row: KeptRow): void {
    this.#rows.set(row.key, row);
    this.#characters += row.size;
    this.#order = undefined;
  }

  #update(row: KeptRow, to: SentRow, now: number): void {
    this.#characters -= row.size;
    row.update(to, now);
    this.#characters += row.size;
  }

  #remove(row: KeptRow | undefined): void {
    if (!row) return;
    this.#rows.delete(row.key);
    this.#characters -= row.size;
    this.#order = undefined;
  }

  #expire(before: number): void {
    for (const row of this.#rows.values()) {
      if ((row.window ?? 0) < before) this.#remove(row);
    }
  }

  #evict(): void {
    for (const row of this.#rows.values()) {
      if (this.length <= maxRows && (this.#characters <= maxCharacters || this.length === 1)) return;
      this.#remove(row);
      this.evicted++;
    }
  }

  #ordered(): StoredRow[] {
    const rows = [...this.#rows.values()];
    const start = this.#windowStart;
    return start ? rows.sort((a, b) => start(b) - start(a)) : rows;
  }
}
