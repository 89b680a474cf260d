import type { Column, Row } from "../live/messages";
import { zone } from "../zone";
import { isTime } from "./times";

/** The advance of the grid's monospaced font, and what a cell takes beside its text, in pixels. */
const characterWidth = 7.25;
const cellPadding = 26;

/** In characters: the arrow beside a sorted column's name, or the one that opens a nested value. */
const iconLength = 2;

/** The most characters of a value that a cell shows. */
export const maxShown = 300;

/** The longest spelling of each type that has one. A column this wide never hides a digit. */
const longest: Record<string, number> = {
  BOOLEAN: 5,
  INT: 11,
  INTEGER: 11,
  BIGINT: 20,
  DOUBLE: 24,
  DATE: 10,
  TIME: 12,
  TIMESTAMP: 23,
};

export function isNumeric({ type }: Column): boolean {
  return /^(INT|BIGINT|DOUBLE|DECIMAL)/.test(type);
}

/** Reports whether a column's values are shown as numbers, which those of ROWTIME are not. */
export function isQuantity(column: Column): boolean {
  return isNumeric(column) && !isTime(column);
}

export function isNested({ type }: Column): boolean {
  return /^(ARRAY|MAP|STRUCT)/.test(type);
}

/** What follows the type in the heading of a column of times. */
export function zoneLabel(column: Column): string {
  return isTime(column) ? ` · ${zone.name}` : "";
}

/** How many characters the column's values can have, if its type says. */
export function boundOf(column: Column): number | undefined {
  const type = isTime(column) ? "TIMESTAMP" : column.type;
  const precision = type.match(/^DECIMAL\((\d+)/)?.[1];
  return precision ? Number(precision) + "-0.".length : longest[type];
}

/** A column's width in pixels. Text is fitted to the sample, or without one gets a fair share. */
export function widthOf(columns: Column[], position: number, sample?: Row[]): number {
  const column = columns[position] as Column;
  const type = Math.min(`${column.type} KEY`.length, 32) + zoneLabel(column).length;
  const heading = Math.max(column.name.length + iconLength, type);
  const text = sample ? fitted(sample, position, columns.length) + iconLength : unseen(column, columns.length);
  return Math.ceil(Math.max(heading, boundOf(column) ?? text) * characterWidth) + cellPadding;
}

function fitted(sample: Row[], position: number, columns: number): number {
  const widest = sample.reduce((most, row) => Math.max(most, row.values[position]?.length ?? 0), 8);
  return Math.min(widest, position === columns - 1 ? maxShown : 60);
}

function unseen(column: Column, columns: number): number {
  if (columns === 1) return maxShown;
  return isNested(column) ? 48 : 22;
}
