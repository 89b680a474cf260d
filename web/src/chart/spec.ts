// What a chart draws, and the fence attributes that say so.

import { isQuantity } from "../grid/columns";
import type { Header } from "../live/messages";
import type { Attrs } from "../results/host";
import { type Field, fieldsOf, isContinuous, isScalar } from "./fields";
import { suggestSeries, suggestView, suggestX, suggestY } from "./suggest";

export const chartViews = ["line", "area", "bar", "number"] as const;

export type ChartView = (typeof chartViews)[number];

export interface Spec {
  view: ChartView;
  /** Without one, a line goes by the order of the rows. A number never has one. */
  x?: Field;
  y: Field[];
  /** Rows that agree in these belong to one series. */
  series: Field[];
  /** Windows that are open or partial are left out. */
  closedOnly: boolean;
}

export interface Problem {
  title: string;
  detail: string;
}

export type Role = "x" | "y" | "series";

/** Stands for no column, where an absent attribute would get a suggestion. */
const none = "none";

export function viewNamed(name = ""): ChartView | undefined {
  return chartViews.find((view) => view === name.toLowerCase());
}

/** The columns that can take a role. */
export function candidates(fields: Field[], view: ChartView, role: Role): Field[] {
  if (role === "y") return fields.filter((field) => isQuantity(field) && !field.hidden);
  if (role === "series") return fields.filter((field) => isScalar(field) || field.key);
  return fields.filter(view === "bar" ? (field) => isScalar(field) || field.key : isContinuous);
}

/** Reads a fence. A suggestion stands in for what it leaves out, and for what has a problem. */
export function readSpec(header: Header, attrs: Attrs): { spec: Spec; problem?: Problem } {
  const fields = fieldsOf(header);
  const view = viewNamed(attrs.view) ?? suggestView(header, fields, fieldNamed(fields, attrs.x ?? ""));
  const problems: Problem[] = [];
  const read = (role: Role): Field[] | undefined => {
    const found = attrs[role] ? lookUp(fields, view, role, attrs[role]) : undefined;
    if (!found || Array.isArray(found)) return found;
    problems.push(found);
    return undefined;
  };
  const [givenX, givenY, givenSeries] = [view === "number" ? [] : read("x"), read("y"), read("series")];
  const x = givenX ? givenX[0] : suggestX(fields, view, [...(givenY ?? []), ...(givenSeries ?? [])]);
  const format = { unit: attrs.unit, decimals: decimalsIn(attrs.decimals) };
  const y = (givenY ?? suggestY(fields, x)).map((field) =>
    attrs.unit || attrs.decimals ? { ...field, format } : field,
  );
  const series = givenSeries ?? suggestSeries(header, fields, view, x);
  const windows = attrs.windows?.toLowerCase() || "all";
  if (y.length === 0) problems.unshift(noNumbers);
  if (windows !== "all" && windows !== "closed") {
    problems.push({ title: `windows=${attrs.windows} is not known`, detail: "Write windows=closed or windows=all." });
  }
  if (attrs.decimals && format.decimals === undefined) problems.push(badDecimals(attrs.decimals));
  return { spec: { view, x, y, series, closedOnly: windows === "closed" }, problem: problems[0] };
}

export function decimalsIn(text = ""): number | undefined {
  return /^1?\d$/.test(text) ? Number(text) : undefined;
}

export function badDecimals(text: string): Problem {
  return { title: `decimals=${text} is not known`, detail: "Write a whole number from 0 to 19." };
}

const noNumbers = {
  title: "This result has no numbers to draw",
  detail: "Select a numeric column, or count rows with COUNT(*) and GROUP BY.",
};

/** The attributes that readSpec reads as a spec. An undefined one is to be removed. */
export function attrsOf(header: Header, { view, x, y, series, closedOnly }: Spec): Record<string, string | undefined> {
  const fields = fieldsOf(header);
  return {
    view,
    x: x ? listOf([x]) : suggestX(fields, view, [...y, ...series]) && none,
    y: listOf(y),
    series: listOf(series) ?? (suggestSeries(header, fields, view, x).length > 0 ? none : undefined),
    windows: closedOnly ? "closed" : undefined,
  };
}

/** Changes a chart's type. An axis or series that was only the old type's suggestion becomes the new one's. */
export function withView(header: Header, spec: Spec, view: ChartView): Spec {
  const fields = fieldsOf(header);
  const ownX =
    spec.x && spec.x.at !== suggestX(fields, spec.view, spec.y)?.at && view !== "number" ? spec.x : undefined;
  const x = candidates(fields, view, "x").find(({ at }) => at === ownX?.at) ?? suggestX(fields, view, spec.y);
  return withX(header, spec, x, view);
}

export function withX(header: Header, spec: Spec, x: Field | undefined, view = spec.view): Spec {
  const fields = fieldsOf(header);
  const suggested = listOf(spec.series) === listOf(suggestSeries(header, fields, spec.view, spec.x));
  const series = suggested ? suggestSeries(header, fields, view, x) : spec.series.filter(({ at }) => at !== x?.at);
  return { ...spec, view, x, series };
}

function lookUp(fields: Field[], view: ChartView, role: Role, list: string): Field[] | Problem {
  if (role !== "y" && list.toLowerCase() === none && !fields.some(({ name }) => name === list)) return [];
  const fit = candidates(fields, view, role);
  const detail = fit.length > 0 ? `Choose from ${fit.map(({ name }) => name).join(", ")}.` : "No column fits.";
  const found = new Set<Field>();
  for (const name of fieldNamed(fields, list) ? [list] : namesIn(list)) {
    const field = fieldNamed(fields, name);
    if (!field) return { title: `The chart's ${role} is ${name}, but the result has no such column`, detail };
    if (!fit.includes(field))
      return { title: `${name} cannot be the chart's ${role}: ${whyUnfit(field, role)}`, detail };
    found.add(field);
  }
  if (found.size === 0 || (role === "x" && found.size > 1))
    return { title: `${role}=${list} is not one column`, detail };
  return [...found];
}

function whyUnfit(field: Field, role: Role): string {
  if (field.hidden && role === "y") return "the query does not select it";
  const is = field.time ? "it is a time" : `its type is ${field.type}`;
  if (role === "y") return `${is}, not a number`;
  return isScalar(field) ? `${is}, which only a bar chart can have there` : is;
}

/** Letter case counts only where it tells two columns apart. */
export function fieldNamed(fields: Field[], name: string): Field | undefined {
  return fields.find((f) => f.name === name) ?? fields.find((f) => f.name.toUpperCase() === name.toUpperCase());
}

function namesIn(list: string): string[] {
  return [...list.matchAll(/`([^`]+)`|[^,\s](?:[^,]*[^,\s])?/g)].map(([bare, quoted]) => quoted ?? bare);
}

function listOf(fields: Field[]): string | undefined {
  return fields.map(({ name }) => (/,|^\s|\s$/.test(name) ? `\`${name}\`` : name)).join(",") || undefined;
}
