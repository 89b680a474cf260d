import { button, type Child, h, icon } from "../dom";
import { count, counted } from "../format";
import { zone } from "../zone";
import type { Failure, Field } from "./wire";

export function fieldTable(fields: Field[]): HTMLElement {
  return table("fields", ["Field", "Type", "Null rate", "Distinct", "Values"], fields.map(fieldCells));
}

/** show is missing where records have no offsets. Then a record is known by its place in the sample. */
export function failureTable(failures: Failure[], show?: (failure: Failure) => void): HTMLElement {
  const rows = failures.map((failure): Child[][] => {
    const place = show ? button("jump", () => show(failure), failure.offset) : failure.offset;
    return [[String(failure.partition)], [place], [h("span", "words", failure.cause)]];
  });
  return table("failures", ["Partition", show ? "Offset" : "Line of PRINT", "Why a query would skip it"], rows);
}

function table(kind: string, titles: string[], rows: Child[][][]): HTMLElement {
  const head = h("thead", "", h("tr", "", ...titles.map((title) => h("th", "", title))));
  const body = h("tbody", "", ...rows.map((cells) => h("tr", "", ...cells.map(cell))));
  const element = h("table", `profile-${kind}`, head, body);
  element.ariaLabel = kind;
  return element;
}

function cell(parts: Child[]): HTMLElement {
  const element = h("td", "", ...parts);
  element.title = element.textContent; // It may be clipped.
  return element;
}

function fieldCells(field: Field): Child[][] {
  const name = h("span", "", field.name);
  name.style.paddingLeft = `${16 * field.depth}px`;
  const nullRate = field.of > 0 && percent(field.nulls / field.of, 1);
  const bar = h("span");
  bar.style.width = nullRate || "";
  return [
    [name],
    [h("span", "syn-type", field.type), field.key && h("span", "syn-keyword", " KEY")],
    [nullRate, nullRate && h("span", "meter", bar)],
    [!field.parts && count(field.distinct)],
    [h("span", "words", valuesOf(field)), field.note && h("span", "words note", icon("info"), " ", field.note)],
  ];
}

/** It says none or all only where that is so. */
function percent(share: number, digits: number): string {
  const step = 10 ** -digits;
  const shown = share === 0 || share === 1 ? 100 * share : Math.min(Math.max(100 * share, step), 100 - step);
  return `${shown.toFixed(digits)}%`;
}

function valuesOf({ type, parts, distinct, common = [], range }: Field): string {
  const spell = (value: string) =>
    (type.includes("TIMESTAMP") && zone.format(Date.parse(`${value}Z`))) || value || '""';
  if (parts) return counted(parts, "field");
  if (distinct > common.length && range) return range.map(spell).join(" to ");
  if (distinct > common.length) {
    const some = common
      .slice(0, common.some(({ value }) => value.length > 16) ? 1 : 3)
      .map(({ value }) => spell(value));
    return `${some.join(", ")} and ${count(distinct - some.length)} more`;
  }
  return common.map(({ value, share }) => spell(value) + (distinct > 1 ? ` ${percent(share, 0)}` : "")).join(", ");
}
