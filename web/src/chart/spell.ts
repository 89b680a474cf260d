// How a chart writes numbers, times and names.

import { isQuantity } from "../grid/columns";
import { isNumber } from "../grid/numbers";
import { isTime } from "../grid/times";
import { cut } from "../grid/values";
import type { Value } from "../live/messages";
import { zone } from "../zone";
import { type Field, placeOf } from "./fields";

const maxNameLength = 80;
const rounded = new Intl.NumberFormat("en-US", {
  maximumSignificantDigits: 6,
  maximumFractionDigits: 2,
  roundingPriority: "morePrecision",
});

/** Groups a number's digits, and keeps them all. */
export function exactly(value: Value): string {
  if (value === null) return "NULL";
  const plain = value.includes("E") ? String(Number(value)) : value;
  return plain.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
}

/** As exactly, but in the field's format. Without decimals there, a DOUBLE loses the digits that are only noise. */
export function briefly({ type, format = {} }: Field, value: Value): string {
  if (value === null || !isNumber(value)) return exactly(value);
  if (format.decimals !== undefined) return withUnit(fixed(value, format.decimals), format.unit);
  return withUnit(type === "DOUBLE" ? approximately(Number(value)) : exactly(value), format.unit);
}

const fixedFormats: Intl.NumberFormat[] = [];

/** Intl rounds a string by all of its digits. */
function fixed(value: string, decimals: number): string {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  fixedFormats[decimals] ??= new Intl.NumberFormat("en-US", { ...digits, signDisplay: "negative" });
  return fixedFormats[decimals].format(value as `${number}`);
}

/** A currency's sign goes before the digits. */
export function withUnit(number: string, unit = ""): string {
  if (/^\p{Sc}$/u.test(unit)) return number.replace(/^-?/, (sign) => sign + unit);
  return /^($|[%‰°/])/.test(unit) ? number + unit : `${number}\u00a0${unit}`;
}

export function approximately(n: number): string {
  const extreme = n !== 0 && (Math.abs(n) >= 1e15 || Math.abs(n) < 1e-6);
  return extreme ? Number(n.toPrecision(6)).toExponential() : rounded.format(n);
}

/** An instant in the page's zone, without the parts at its end that are zero. */
export function moment(epochMs: number): string {
  return zone.format(epochMs)?.replace(/(:00)?\.000$/, "") ?? String(epochMs);
}

/** A value as the name of a series, a category or a place on the axis. */
export function nameOf(field: Field, value: Value): string {
  if (value === null) return "NULL";
  if (isTime(field)) return moment(placeOf(field, value));
  if (isQuantity(field)) return value;
  const name = cut(value, maxNameLength);
  return name.trim() === "" || name === "NULL" ? `"${name}"` : name;
}

export function namesOf(fields: Field[]): string {
  return fields.map(({ name }) => name).join(", ");
}
