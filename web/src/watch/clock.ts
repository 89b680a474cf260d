/** Two good clocks drift apart by far less than this share. */
const drift = 0.001;

/** The workbench's clock, since that of a display may be wrong by hours. */
export class Clock {
  /** How much longer the last message took to come than the quickest has. */
  delay = 0;
  #offset = Date.now() - performance.now();
  #heardAt?: number;

  get now(): number {
    return performance.now() + this.#offset;
  }

  hear(sentAt: number, heardAt = performance.now()): void {
    const offset = sentAt - heardAt;
    const known = this.#heardAt === undefined ? offset : this.#offset - (heardAt - this.#heardAt) * drift;
    this.#offset = Math.max(known, offset);
    this.#heardAt = heardAt;
    this.delay = this.#offset - offset;
  }

  /** Believes the next message, whatever it says. Either machine may have slept or been set meanwhile. */
  reset(): void {
    this.#heardAt = undefined;
    this.delay = 0;
  }
}
