// What stands in a panel in place of its values.
import { valueIn } from "../chart/fields";
import { briefly } from "../chart/spell";
import { type Child, h } from "../dom";
import type { Content } from "./content";
import { newestOf } from "./present";
import type { QueryPanel } from "./query-panel";
import type { Settings } from "./settings";
import { timeOfDay } from "./times";

/** Returns nothing if the content has something to draw. */
export function blankOf(
  panel: QueryPanel,
  content: Content | undefined,
  settings: Settings,
  now: number,
): HTMLElement | undefined {
  const { query, channel } = panel;
  const problem = settings.problem ?? content?.problem;
  const failure = query.error ?? (channel.status.phase === "failed" && !content ? channel.status.message : undefined);
  if (failure) return h("div", "blank", h("p", "danger", failure), remedyOf(panel));
  if (problem) return h("div", "blank", h("b", "", problem.title), h("p", "", problem.detail));
  if (!content) return h("div", "blank");
  const { rows, sample, range, showsRows, spec } = content;
  if ((showsRows && !spec.closedOnly ? rows : sample.rows).length > 0) return undefined;
  if (sample.windows && rows.length > 0) return h("div", "blank", "No whole window has closed yet", soFar(content));
  if (!channel.whole) return h("div", "blank");
  if (range && channel.rows().length > 0) return h("div", "blank", `No rows since ${timeOfDay(range[0], now)}`);
  return h("div", "blank", query.pull ? "No rows" : "No rows yet");
}

function soFar({ rows, windows, timeOf, spec }: Content): Child {
  const [[row, other], [field]] = [newestOf({ rows, windows, timeOf }, spec), spec.y];
  return row && !other && field && `: ${briefly(field, valueIn(row, field))} so far`;
}

/** What to do about a query that fails. */
export function remedyOf({ channel, notebook, part }: QueryPanel): Child {
  const missing = channel.status.missing !== undefined;
  if (!notebook) return missing && h("span", "", "Someone has to run the notebook, which may create it.");
  const link = h("a", "", missing ? "Open the notebook, and run it" : "Open the notebook");
  link.href = `${notebook}#cell-${part.cell + 1}`;
  return link;
}
