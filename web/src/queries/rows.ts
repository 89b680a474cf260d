import { button, h, icon } from "../dom";
import { highlight } from "../editor/ksql-language";
import { explorer } from "../explore/explorer";
import { InlineRun } from "../explore/inline-run";
import { backquote } from "../explore/links";
import type { Source, Topic } from "../explore/overview";
import { sendToNotebook } from "../explore/to-notebook";
import type { View } from "./views";

/** A click must not start a long scan, so a topic that may hold more records than this is read from now. */
const fewRecords = 10_000;

/** The live rows of a source, or the records of a topic. */
export function rowsView(of: Source | Topic): View {
  const sql = "kind" in of ? `SELECT * FROM ${backquote(of.name)} EMIT CHANGES;` : `PRINT '${of.name}';`;
  const attrs = { from: of.records !== undefined && of.records <= fewRecords ? "earliest" : "latest" };
  const run = new InlineRun(of.name);
  const again = button("btn ghost small needs-link", () => run.run(sql, attrs), icon("play"), "Run again");
  run.addEventListener("state", () => {
    again.hidden = run.active;
  });
  const keep = () => sendToNotebook(of.name, [{ text: sql, attrs }]);
  const head = h(
    "div",
    "outbar row",
    h("code", "clip", ...highlight(sql)),
    h("span", "meta", attrs.from === "latest" ? "from now" : "from the beginning"),
    h("span", "end"),
    again,
    !explorer().filesReadOnly && button("btn ghost small", keep, icon("notebook-text"), "Add to a notebook"),
  );
  void run.run(sql, attrs);
  return { element: h("div", "rows-view", head, run.element), dispose: () => run.dispose() };
}
