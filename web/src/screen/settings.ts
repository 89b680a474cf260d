// The fence attributes that only a screen reads.
import { badDecimals, decimalsIn, type Problem, viewNamed } from "../chart/spec";
import type { Attrs } from "../results/host";
import { type Limit, limitsIn } from "./limits";

export interface Settings {
  /** How far back the panel looks. Unless it is set, that is as far as the span that its query starts from. */
  rangeMs?: number;
  /** How long it may go without data before that is an alert. */
  noDataMs?: number;
  limits: Limit[];
  /** The first attribute that cannot be read. */
  problem?: Problem;
}

const unitMs: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads a length of time, such as 15m, as server/live/since.go does. */
export function spanIn(text = ""): number | undefined {
  const [, count, unit = ""] = text.match(/^([1-9]\d{0,4})([smhd])$/) ?? [];
  return count ? Number(count) * (unitMs[unit] as number) : undefined;
}

export function readSettings(attrs: Attrs): Settings {
  const [warn, alert] = [limitsIn(attrs.warn, "warn"), limitsIn(attrs.alert, "alert")];
  const unknown = (name: string, detail: string) => ({ title: `${name}=${attrs[name]} is not known`, detail });
  const spans = ["range", "nodata", "refresh"].filter((name) => attrs[name] && !spanIn(attrs[name]));
  const comparison = "Write a comparison such as >150, or several such as <10,>=150.";
  const [problem] = [
    ...spans.map((name) => unknown(name, "Write a span in s, m, h or d, such as 15m.")),
    !warn && unknown("warn", comparison),
    !alert && unknown("alert", comparison),
    attrs.decimals && decimalsIn(attrs.decimals) === undefined && badDecimals(attrs.decimals),
    !viewNamed(attrs.view) &&
      !/^(|table|feed|rows|changes)$/i.test(attrs.view ?? "") &&
      unknown("view", "Write number, line, area or bar, or leave it out for rows."),
  ].filter((one): one is Problem => Boolean(one));
  return {
    rangeMs: spanIn(attrs.range) ?? spanIn(attrs.from),
    noDataMs: spanIn(attrs.nodata),
    limits: [...(alert ?? []), ...(warn ?? [])],
    problem,
  };
}
