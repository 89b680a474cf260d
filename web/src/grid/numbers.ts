// Arithmetic on numbers as the server spells them. A double would round a BIGINT or a DECIMAL.

const spelling = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;

/** The number units × 10^-scale. */
interface Exact {
  units: bigint;
  scale: number;
}

/** Reports whether text is a finite number. */
export function isNumber(text: string): boolean {
  return spelling.test(text);
}

/** Orders two numbers by every digit. NaN comes after all others, as in ksqlDB. */
export function compareNumbers(a: string, b: string, nearA = Number(a), nearB = Number(b)): number {
  if (nearA < nearB) return -1;
  if (nearA > nearB) return 1;
  if (a === b) return 0;
  const units = subtract(a, b)?.units;
  return units === undefined ? Number(Number.isNaN(nearA)) - Number(Number.isNaN(nearB)) : Math.sign(Number(units));
}

/** Spells a - b with its sign, as in +0.50. It is empty if they are equal or either is not finite. */
export function difference(a: string, b: string): string {
  const { units, scale } = subtract(a, b) ?? { units: 0n, scale: 0 };
  if (units === 0n) return "";
  const digits = String(units < 0n ? -units : units).padStart(scale + 1, "0");
  const point = digits.length - scale;
  return `${units < 0n ? "−" : "+"}${digits.slice(0, point)}${scale > 0 ? "." : ""}${digits.slice(point)}`;
}

function subtract(minuend: string, subtrahend: string): Exact | undefined {
  const [a, b] = [parse(minuend), parse(subtrahend)];
  if (!a || !b) return undefined;
  const scale = Math.max(a.scale, b.scale, 0);
  const scaled = (n: Exact) => n.units * 10n ** BigInt(scale - n.scale);
  return { units: scaled(a) - scaled(b), scale };
}

function parse(text: string): Exact | undefined {
  const [matched, sign, whole, fraction = "", exponent = "0"] = text.match(spelling) ?? [];
  if (!matched) return undefined;
  return { units: BigInt(`${sign}${whole}${fraction}`), scale: fraction.length - Number(exponent) };
}
