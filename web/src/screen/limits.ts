// Thresholds on a panel's values.
import type { Field } from "../chart/fields";
import { briefly } from "../chart/spell";
import { compareNumbers, isNumber } from "../grid/numbers";
import type { Value } from "../live/messages";

export type Level = "warn" | "alert";

const comparisons = {
  ">": { holds: (order: number) => order > 0, words: "Over" },
  ">=": { holds: (order: number) => order >= 0, words: "At or over" },
  "<": { holds: (order: number) => order < 0, words: "Under" },
  "<=": { holds: (order: number) => order <= 0, words: "At or under" },
};

export interface Limit {
  level: Level;
  comparison: keyof typeof comparisons;
  bound: string;
}

/** Reads a list such as <10,>150. It is undefined if that cannot be read. */
export function limitsIn(text: string | undefined, level: Level): Limit[] | undefined {
  const limits = (text ? text.split(",") : []).map((term) => {
    const [, comparison, bound = ""] = term.match(/^\s*([<>]=?)\s*(\S+)\s*$/) ?? [];
    return isNumber(bound) && { level, comparison: comparison as Limit["comparison"], bound };
  });
  return limits.every((limit) => limit !== false) ? limits : undefined;
}

/** The first limit that a value is past, going by every digit. NULL and NaN are past none. */
export function limitPassed(limits: Limit[], value: Value): Limit | undefined {
  if (value === null || Number.isNaN(Number(value))) return undefined;
  return limits.find(({ comparison, bound }) => comparisons[comparison].holds(compareNumbers(value, bound)));
}

export function wordsFor({ level, comparison, bound }: Limit, field: Field): string {
  const exact = { ...field, type: "DECIMAL", format: { unit: field.format?.unit } };
  return `${comparisons[comparison].words} the ${level === "alert" ? "limit" : "warning level"} of ${briefly(exact, bound)}`;
}
