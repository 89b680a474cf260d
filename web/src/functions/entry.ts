import { h } from "../dom";
import { proseView, signatureView } from "../editor/assist/help-view";
import { type Fact, facts, section } from "../explore/parts";
import type { IconName } from "../icons";
import { exampleView } from "./example";
import type { ExampleStream } from "./example-stream";
import type { Entry } from "./reference";

export const kinds: Record<Entry["kind"], { title: string; sign: IconName; use: string }> = {
  SCALAR: { title: "Scalar", sign: "square-function", use: "It gives one value for each row." },
  AGGREGATE: { title: "Aggregate", sign: "sigma", use: "It gives one value for each group, so it needs a GROUP BY." },
  TABLE: { title: "Table", sign: "table-2", use: "It turns each row of a stream into any number of rows." },
};

export function entryView(entry: Entry, stream: ExampleStream): HTMLElement[] {
  const { signatures = [], remarks = [], examples = [] } = entry;
  const told = [...remarks, ...(entry.facts ?? [])].map(({ label, value }): Fact => [label, value]);
  const about = section(
    signatures.length > 1 ? "Signatures" : "Signature",
    [h("span", "meta clip", kinds[entry.kind].use)],
    signatures.length > 0
      ? h("div", "framed signatures", ...signatures.map(signatureView))
      : h("p", "", "The server did not describe this function."),
    entry.doc && proseView(entry.doc),
    told.length > 0 && facts(...told),
  );
  if (examples.length === 0) return [about];
  const cards = examples.map((example, i) => exampleView(entry.name, example, i + 1, stream));
  return [about, section(examples.length > 1 ? "Examples" : "Example", [], ...cards, stream.element)];
}
