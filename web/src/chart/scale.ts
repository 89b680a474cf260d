import { approximately } from "./spell";

/** An axis of round numbers. A place on it is counted in ticks, so that its drawing never meets a huge or tiny value. */
export class Scale {
  /** The place of the last tick. The first is at 0. */
  readonly length: number;
  readonly #step: number;
  /** The first tick, in steps from zero. */
  readonly #first: number;

  /** wanted is roughly how many ticks there is room for. With whole, none falls between two integers. */
  constructor(min: number, max: number, wanted: number, whole: boolean) {
    const magnitude = Math.max(Math.abs(min), Math.abs(max));
    const span = max / wanted - min / wanted || magnitude / wanted || 1;
    const least = Math.max(span, magnitude * 1e-12, whole ? 1 : 1e-300);
    const power = 10 ** Math.floor(Math.log10(least));
    this.#step = power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10);
    this.#first = Math.floor(min / this.#step);
    this.length = Math.max(1, Math.ceil(max / this.#step) - this.#first);
  }

  placeOf(value: number): number {
    return value / this.#step - this.#first;
  }

  get ticks(): number[] {
    return Array.from({ length: this.length + 1 }, (_, tick) => tick);
  }

  get labels(): string[] {
    const values = this.ticks.map((tick) => Number(((this.#first + tick) * this.#step).toPrecision(15)));
    const brief = values.map(approximately);
    return new Set(brief).size === brief.length && Math.abs(this.#first) < 1e5 ? brief : values.map(inFull);
  }
}

function inFull(n: number): string {
  return Math.abs(n) >= 1e21 ? n.toExponential() : n.toLocaleString("en-US", { maximumSignificantDigits: 15 });
}

/** The scale of some values. It reaches zero unless they keep so far from it that a line would be flat. */
export function scaleOf(values: number[], fromZero: boolean, wanted: number): Scale {
  let [min, max] = [values[0] ?? 0, values[0] ?? 0];
  for (const value of values) [min, max] = [Math.min(min, value), Math.max(max, value)];
  const farFromZero = min < max && (min > max / 2 || max < min / 2) && Math.sign(min) === Math.sign(max);
  if (fromZero || !farFromZero) [min, max] = [Math.min(min, 0), Math.max(max, 0)];
  return new Scale(min, max, wanted, values.every(Number.isInteger));
}
