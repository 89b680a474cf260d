// How a screen keeps to a small share of the processor, however fast its rows come.

/** So much rest can be put off, so that a short burst of rows, or one drawing that was merely interrupted, holds up no row. */
const creditMs = 600;

/** A drawing of up to 3 ms needs no rest, since the server paces the rows. Each further millisecond earns many. */
export function restAfterDrawing(tookMs: number): number {
  return 30 * Math.max(0, tookMs - 3);
}

/** An eye can follow one panel row by row, as it does a cell. Several that keep changing share five frames a second. */
export function restAfterFrame(busyPanels: number): number {
  return Math.min(200, 100 * Math.max(0, busyPanels - 1));
}

/** The rest that has been earned. Times are on the clock of performance.now. */
export class Rest {
  until = -Infinity;

  earn(ms: number, now: number): void {
    this.until = Math.max(this.until, now - creditMs) + ms;
  }
}
