import type { Batch } from "../live/messages";
import { KeptRow } from "./kept-row";
import { Ring } from "./ring";
import { maxCharacters, maxRows, type RowStore, type StoredRow } from "./store";

/** Every row that arrives: a stream's events, or the answer to a pull query. */
export class Feed implements RowStore {
  readonly newestFirst: boolean;
  added = 0;
  evicted = 0;
  readonly #ring = new Ring<KeptRow>(maxRows);
  #characters = 0;

  constructor(newestFirst: boolean) {
    this.newestFirst = newestFirst;
  }

  get length(): number {
    return this.#ring.length;
  }

  at(position: number): StoredRow | undefined {
    return this.#ring.at(this.newestFirst ? this.length - 1 - position : position);
  }

  apply(batch: Batch, now: number): void {
    for (const sent of batch.rows) {
      const row = new KeptRow(sent, this.added++, now);
      this.#characters += row.size;
      while (this.#ring.full || (this.#characters > maxCharacters && this.length > 0)) {
        this.#characters -= this.#ring.shift().size;
        this.evicted++;
      }
      this.#ring.push(row);
    }
  }
}
