const spanMs = 3000;

/** Rows a second, over the last few seconds. */
export class Rate {
  readonly #start: number;
  #batches: { at: number; rows: number }[] = [];

  constructor(now: number) {
    this.#start = now;
  }

  add(rows: number, now: number): void {
    this.#forget(now);
    this.#batches.push({ at: now, rows });
  }

  perSecond(now: number): number {
    this.#forget(now);
    const rows = this.#batches.reduce((sum, batch) => sum + batch.rows, 0);
    return (1000 * rows) / Math.min(spanMs, Math.max(1000, now - this.#start));
  }

  #forget(now: number): void {
    while ((this.#batches[0]?.at ?? now) < now - spanMs) this.#batches.shift();
  }
}
