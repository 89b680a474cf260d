import { signedBadge } from "../dom";
import { roughly } from "../format";
import type { IconName } from "../icons";
import type { Query, State } from "./overview";

export type Condition = State | "behind";

/** Each condition has a word and a shape, as well as a colour. The worst comes first. */
export const conditions: Record<Condition, { word: string; sign?: IconName; tone: string }> = {
  failed: { word: "Failed", sign: "circle-x", tone: "danger" },
  unresponsive: { word: "Unresponsive", sign: "unplug", tone: "danger" },
  waiting: { word: "Waiting", sign: "unplug", tone: "warn" },
  behind: { word: "Behind", sign: "triangle-alert", tone: "warn" },
  paused: { word: "Paused", sign: "pause", tone: "" },
  running: { word: "Running", tone: "ok" },
};

export function conditionOf({ state, behindMs }: Query): Condition {
  return state === "running" && behindMs ? "behind" : state;
}

export function conditionText(query: Query): string {
  const condition = conditionOf(query);
  return condition === "behind" ? `Behind by ${roughly(query.behindMs ?? 0)}` : conditions[condition].word;
}

export function badge(condition: Condition, text = conditions[condition].word): HTMLElement {
  const { sign, tone } = conditions[condition];
  const element = signedBadge(tone, sign, text);
  element.dataset.condition = condition;
  return element;
}

/** A badge with a count for each condition that needs a look. */
export function troubles(all: Condition[]): HTMLElement[] {
  return (Object.keys(conditions) as Condition[]).flatMap((condition) => {
    const { length } = all.filter((one) => one === condition);
    return length > 0 && condition !== "running" ? badge(condition, `${length} ${condition}`) : [];
  });
}
