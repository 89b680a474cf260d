import { arrange, h } from "../dom";
import { blank } from "../explore/parts";
import { notice } from "../notice";
import { zone } from "../zone";
import { type Detail, detailView } from "./detail";
import type { View } from "./views";

type Fault = NonNullable<Detail["errors"]>[number];

/** A query's recent errors, newest first. An entry that is on show is left alone, so that its trace stays open. */
export function errorsView(id: string): View {
  const none = blank("No errors have been seen. A record that cannot be decoded is skipped, and is not an error.");
  none.hidden = true;
  const list = h("ol", "faults");
  let entries = new Map<string, HTMLElement>();
  return detailView(id, h("div", "", none, list), (_, { errors = [] }) => {
    none.hidden = errors.length > 0;
    const keyed = errors.map((fault) => [JSON.stringify([zone.name, fault]), fault] as const);
    entries = new Map(keyed.map(([key, fault]) => [key, entries.get(key) ?? entry(fault)]));
    arrange(list, [...entries.values()]);
  });
}

function entry({ at, type, message }: Fault): HTMLElement {
  const [title = "", ...trace] = message.split("\n");
  const blame = type === "UNKNOWN" ? "" : ` · ${type.toLowerCase()} error`;
  const shown = notice("error", { title, aside: `${zone.format(at)?.slice(0, 19)} ${zone.name}${blame}` });
  shown.role = null; // It is history, and no alert.
  const more = h("details", "", h("summary", "meta", "Trace"), h("pre", "framed", trace.join("\n")));
  return h("li", "", shown, trace.length > 0 && more);
}
