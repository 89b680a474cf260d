// The chart that a result's types and roles ask for.

import { isQuantity } from "../grid/columns";
import type { Header } from "../live/messages";
import { boundIn, type Field, isContinuous, isInstant, isText } from "./fields";
import type { ChartView } from "./spec";

/** x is the column that the fence names, if it names one. */
export function suggestView(header: Header, fields: Field[], x?: Field): ChartView {
  if (x) return isContinuous(x) ? "line" : "bar";
  const time = timeOf(fields);
  const keys = keysOf(fields);
  if (time && (time.key || keys.length === 0)) return "line";
  if (header.view !== "feed" && fields.filter(({ hidden }) => !hidden).length === 1) return "number";
  return keys.length > 0 || (header.view === "list" && fields.some(isText)) ? "bar" : "line";
}

/** taken has the columns that have another role already. */
export function suggestX(fields: Field[], view: ChartView, taken: Field[]): Field | undefined {
  if (view === "number") return undefined;
  const free = fields.filter(({ at }) => !taken.some((field) => field.at === at));
  const keys = keysOf(free);
  if (view !== "bar") return timeOf(free) ?? keys.find(isQuantity);
  const category = keys.find(isText) ?? keys.find((key) => !key.hidden) ?? keys[0];
  return category ?? free.find(isText) ?? timeOf(free) ?? free.find(isIdentifier);
}

export function suggestY(fields: Field[], x?: Field): Field[] {
  const numbers = fields.filter((field) => isQuantity(field) && !field.hidden);
  const values = numbers.filter(({ key, at }) => !key && at !== x?.at);
  const best = values.find((field) => !isIdentifier(field)) ?? values[0] ?? numbers[0];
  return best ? [best] : [];
}

/** With every key in the series, no two rows of a table fall on one point. */
export function suggestSeries(header: Header, fields: Field[], view: ChartView, x?: Field): Field[] {
  if (fields.some(({ key }) => key)) {
    const byRowOrder = !x && (view === "line" || view === "area");
    return byRowOrder ? [] : keysOf(fields).filter(({ at }) => at !== x?.at);
  }
  const wanted = x ? isInstant(x) : view === "number" && header.view === "list";
  return wanted ? fields.filter(isText).slice(0, 1) : [];
}

function timeOf(fields: Field[]): Field | undefined {
  const times = fields.filter(isInstant);
  return boundIn(fields, "WINDOWSTART") ?? times.find(({ key }) => key) ?? times[0];
}

/** The keys beside the window. */
export function keysOf(fields: Field[]): Field[] {
  const windowed = boundIn(fields, "WINDOWSTART") !== undefined;
  return fields.filter(({ key, time }) => key && !(windowed && time));
}

/** A number that names a row, and measures nothing. */
export function isIdentifier(field: Field): boolean {
  return isQuantity(field) && /(^|_)ID$|^ROW(OFFSET|PARTITION)$/i.test(field.name);
}
