/** A drawing this quick needs no rest, since the server paces the rows. Each further millisecond earns many of rest. */
const [cheapMs, restFactor] = [3, 30];
/** So much rest can be taken in advance, so that one drawing which was merely interrupted holds up no row. */
const creditMs = 600;

/** Keeps a costly panel to a small share of the processor, however fast its rows come. */
export class Rest {
  /** No drawing begins before then. */
  until = -Infinity;

  /** Takes the times of a drawing. */
  earn(began: number, ended: number): void {
    this.until = Math.max(this.until, began - creditMs) + restFactor * Math.max(0, ended - began - cheapMs);
  }
}
