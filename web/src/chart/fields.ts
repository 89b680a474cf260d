// What each column of a result can be in a chart.
import { isNested, isQuantity } from "../grid/columns";
import { instantOf, isTime } from "../grid/times";
import type { Column, Header, Row, Value } from "../live/messages";

export interface Format {
  unit?: string;
  decimals?: number;
}

export interface Field extends Column {
  /** Its position in a row. */
  at: number;
  /** How the fence wants its values written. Only those of a y have one. */
  format?: Format;
}

/** The result's columns, and the hidden ones that tell its rows apart. */
export function fieldsOf({ columns }: Header): Field[] {
  return columns.map((column, at) => ({ ...column, at })).filter(({ hidden, key, time }) => !hidden || key || time);
}

export function valueIn({ values }: Row, { at }: Field): Value {
  return values[at] ?? null;
}

export function isInstant(field: Field): boolean {
  return isTime(field) || field.type === "DATE";
}

/** Reports whether values have a place along an axis, and not only a name. */
export function isContinuous(field: Field): boolean {
  return isInstant(field) || isQuantity(field);
}

export function isScalar(field: Field): boolean {
  return !isNested(field);
}

export function isText({ type }: Field): boolean {
  return type === "STRING" || type === "VARCHAR";
}

/** Finds a window's bound. A column that only bears its name has none of its roles. */
export function boundIn(fields: Field[], name: "WINDOWSTART" | "WINDOWEND"): Field | undefined {
  return fields.find((field) => field.name === name && field.time);
}

/** A value of a continuous field as a number. It is not finite if the value has no place on an axis. */
export function placeOf(field: Field, value: Value): number {
  if (value === null) return Number.NaN;
  if (field.type === "DATE") return Date.parse(value);
  return isTime(field) ? new Date(instantOf(field, value)).getTime() : Number(value);
}
