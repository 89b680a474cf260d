import type { Batch } from "../live/messages";
import { copyOf } from "./kept-row";
import { listed, type RowStore, type StoredRow } from "./store";

/** A store that can go on showing one moment while it collects what comes after. */
export class Pausable implements RowStore {
  readonly #store: RowStore;
  #still?: { rows: StoredRow[]; added: number; evicted: number };

  constructor(store: RowStore) {
    this.#store = store;
  }

  get newestFirst(): boolean {
    return this.#store.newestFirst;
  }

  get length(): number {
    return (this.#still?.rows ?? this.#store).length;
  }

  get added(): number {
    return (this.#still ?? this.#store).added;
  }

  get evicted(): number {
    return (this.#still ?? this.#store).evicted;
  }

  at(position: number): StoredRow | undefined {
    return this.#still ? this.#still.rows[position] : this.#store.at(position);
  }

  apply(batch: Batch, now: number): void {
    this.#store.apply(batch, now);
  }

  /** The rows are copied, since a table updates its own in place. */
  pause(): void {
    const { added, evicted } = this.#store;
    this.#still = { rows: listed(this.#store).map(copyOf), added, evicted };
  }

  resume(): void {
    this.#still = undefined;
  }
}
