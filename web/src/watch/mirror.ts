import type { StoredRow } from "../grid/store";
import { unpack } from "../live/values";
import type { SharedRow, Start, Update } from "./messages";

export interface HeldRow extends Omit<SharedRow, "values">, StoredRow {}

/** The rows of one reading, exactly as its channel holds them, and so within its limits. */
export class Mirror {
  readonly start: Start;
  evicted = 0;
  skipped = 0;
  lastAt = 0;
  /** In the order of their last changes. */
  readonly #rows = new Map<string | number, HeldRow>();
  #expireBefore = 0;

  constructor(start: Start) {
    this.start = start;
  }

  get size(): number {
    return this.#rows.size;
  }

  rows(): HeldRow[] {
    return [...this.#rows.values()];
  }

  /** gone hears of each row that a delete or the channel's limits remove. */
  apply(update: Update, now: number, gone?: (row: HeldRow) => void): void {
    const { rows = [], oldest = 0, expireBefore = 0 } = update;
    for (const row of rows) {
      const key = row.key ?? row.n;
      const old = this.#rows.get(key);
      this.#rows.delete(key);
      if (!row.deleted || row.key === undefined) {
        this.#rows.set(key, { ...row, values: unpack(row.values), serial: row.n, changedAt: now });
      } else if (old) gone?.(old);
    }
    for (const [key, row] of this.#rows) {
      if (row.n >= oldest) break;
      this.#rows.delete(key);
      gone?.(row);
    }
    if (expireBefore > this.#expireBefore) this.#expire(expireBefore);
    this.evicted = update.evicted ?? 0;
    this.skipped += update.skipped ?? 0;
    this.lastAt = update.lastAt ?? 0;
  }

  #expire(before: number): void {
    this.#expireBefore = before;
    for (const [key, row] of this.#rows) if ((row.window ?? 0) < before) this.#rows.delete(key);
  }
}
