import type { Column, Row } from "../live/messages";
import { zone } from "../zone";
import { isNumeric } from "./columns";
import { isNumber } from "./numbers";
import { orderOf, type SortKey, sortKey } from "./sort";
import { isTime } from "./times";
import { shown } from "./values";

export type Filter = (row: Row) => boolean;

/** What is wrong with a filter's text, in words for the user. */
export class FilterError extends Error {}

const operators: Record<string, (order: number) => boolean> = {
  "<=": (order) => order <= 0,
  ">=": (order) => order >= 0,
  "<>": (order) => order !== 0,
  "!=": (order) => order !== 0,
  "=": (order) => order === 0,
  "<": (order) => order < 0,
  ">": (order) => order > 0,
};

const quoted = "'(?:[^']|'')*'";
const dateAndTime = String.raw`\d{4}-\d\d-\d\d \d\d:\S+`;

/**
 * Reads terms that a row must all meet: a word or 'a phrase' that one of its cells shows, or a comparison such as
 * `views >= 100` or `page != NULL`. With no term there is no filter. It throws a FilterError.
 */
export function parseFilter(text: string, columns: Column[]): Filter | undefined {
  const names = columns.map(({ name }) => literally(name)).join("|");
  const comparison = `\`?(${names})\`?\\s*(${Object.keys(operators).join("|")})\\s*(${quoted}|${dateAndTime}|\\S*)`;
  const terms = text.matchAll(new RegExp(`${comparison}(?:\\s+and(?!\\S))?|${quoted}|\\S+`, "gi"));
  const tests = [...terms].flatMap(([term, name, operator = "", operand]) => {
    if (name === undefined) return containing(unquoted(term), columns);
    return operand ? comparing(columns, positionOf(name, columns), operator, operand) : [];
  });
  return tests.length > 0 ? (row) => tests.every((test) => test(row)) : undefined;
}

function containing(text: string, columns: Column[]): Filter {
  const pattern = new RegExp(literally(text), "i");
  // Spelling a time is slow, and most text could not be part of one.
  const searched = columns.map((column) => !isTime(column) || /^[\d :.-]*$/.test(text));
  return ({ values }) =>
    columns.some((column, i) => {
      const value = values[i] ?? null;
      return value === null ? pattern.test("NULL") : searched[i] && pattern.test(shown(column, value) || '""');
    });
}

/** As in SQL, a NULL meets no comparison with a value. */
function comparing(columns: Column[], position: number, operator: string, operand: string): Filter {
  const column = columns[position] as Column;
  const holds = operators[operator] as (order: number) => boolean;
  if (operand.toUpperCase() === "NULL") {
    if (holds(-1) !== holds(1)) throw new FilterError("Compare with NULL by = or !=.");
    return ({ values }) => holds(values[position] === null ? 0 : 1);
  }
  const [order, wanted] = [orderOf(column), operandKey(column, unquoted(operand))];
  return ({ values }) => {
    const value = values[position] ?? null;
    return value !== null && holds(order(sortKey(column, value), wanted));
  };
}

function operandKey(column: Column, text: string): SortKey {
  if (isTime(column)) {
    const near = column.time && isNumber(text) ? Number(text) : zone.parse(text);
    if (near === undefined) throw new FilterError(`${column.name} needs a time, such as 2026-10-14 14:32.`);
    return { text, near };
  }
  if (isNumeric(column) && !isNumber(text) && !/^(NaN|-?Infinity)$/.test(text)) {
    throw new FilterError(`${column.name} needs a number.`);
  }
  return sortKey(column, column.type === "BOOLEAN" ? text.toLowerCase() : text);
}

function positionOf(name: string, columns: Column[]): number {
  const exact = columns.findIndex((column) => column.name === name);
  return exact >= 0 ? exact : columns.findIndex((column) => column.name.toUpperCase() === name.toUpperCase());
}

function unquoted(text: string): string {
  return /^'.*'$/.test(text) ? text.slice(1, -1).replaceAll("''", "'") : text;
}

function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
