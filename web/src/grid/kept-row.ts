import type { SentRow, Value } from "../live/messages";
import { unpack } from "../live/values";
import type { StoredRow } from "./store";

/** A row in a store. Its values are unpacked when they are first read, which most rows of a flood never are. */
export class KeptRow implements StoredRow {
  readonly serial: number;
  readonly key?: string;
  readonly deleted?: boolean;
  window?: number;
  changedAt = 0;
  /** About how many characters its values have. */
  size = 0;
  #values: SentRow["values"] = "";

  constructor(row: SentRow, serial: number, now: number) {
    this.serial = serial;
    this.key = row.key;
    this.deleted = row.deleted;
    this.update(row, now);
  }

  get values(): Value[] {
    this.#values = unpack(this.#values);
    return this.#values;
  }

  update({ values, window }: SentRow, now: number): void {
    this.#values = values;
    this.size = typeof values === "string" ? values.length : values.join("").length;
    this.window = window;
    this.changedAt = now;
  }
}

/** A row as it is now. Spreading alone would leave out a kept row's values. */
export function copyOf(row: StoredRow): StoredRow {
  return { ...row, values: row.values };
}
