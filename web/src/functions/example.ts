import { button, fill, h, icon } from "../dom";
import { Editor, sqlMode } from "../editor/editor";
import { explorer } from "../explore/explorer";
import { InlineRun } from "../explore/inline-run";
import { sendToNotebook } from "../explore/to-notebook";
import type { ExampleStream } from "./example-stream";
import type { Example } from "./reference";

const attrs = { from: "earliest" };

/** A query that can be changed and run in place, like a cell. */
export function exampleView(name: string, example: Example, number: number, stream: ExampleStream): HTMLElement {
  let text = example.sql;
  const output = new InlineRun(name);
  const start = async () => (await stream.ensure()) && output.run(text, attrs);
  const keep = () => sendToNotebook(name, [...stream.missing().map((setup) => ({ text: setup })), { text, attrs }]);

  const runButton = button("btn small needs-link", () => (output.active ? output.stop() : start()));
  const label = () => fill(runButton, icon(output.active ? "square" : "play"), output.active ? "Stop" : "Run");
  output.addEventListener("state", label);
  label();

  const gives = givesView(example);
  const keepButton = button("btn ghost small", keep, icon("notebook-text"), "Add to a notebook");
  const tools = h("span", "row tools end", !explorer().filesReadOnly && keepButton, runButton);
  const code = h("div", "editor");
  const context = {
    connection: explorer().connection,
    above: () => stream.missing(),
    params: () => [],
    changes: stream,
  };
  new Editor(code, sqlMode(context), text, (changed) => {
    text = changed;
    gives.hidden = text !== example.sql;
  });
  code.addEventListener("keydown", (event) => {
    if (event.key === "Escape") runButton.focus();
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) void start();
  });

  const card = h("div", "frame example", h("header", "row", gives, tools), code, output.element);
  card.role = "group";
  card.ariaLabel = `Example ${number}`;
  return card;
}

function givesView({ gives }: Example): HTMLElement {
  if (!gives) return h("span", "meta clip", "The arguments only have the right types. Change them to your own.");
  const values = gives.flatMap((value, i) => [i > 0 && ", ", h("code", "", value)]);
  return h("span", "meta clip", gives.length > 1 ? `Gives ${gives.length} rows: ` : "Gives ", ...values);
}
