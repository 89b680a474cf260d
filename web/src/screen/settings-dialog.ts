import { readSpec, viewNamed } from "../chart/spec";
import { isWindowed } from "../chart/windows";
import { find, setText } from "../dom";
import type { Attrs } from "../results/host";
import type { Change } from "./edits";
import type { Panel } from "./panel";
import { QueryPanel } from "./query-panel";
import { readSettings, spanIn } from "./settings";

/** Edits a panel's attributes. save gets only those that have changed. */
export function setUpPanel(panel: Panel, save: (change: Change) => void): void {
  const dialog = find<HTMLDialogElement>(document, "#panel-settings");
  const [form, fault] = [find<HTMLFormElement>(dialog, "form"), find(dialog, "[role=alert]")];
  const { id, attrs, queries: [query] = [] } = panel.part;
  const header = panel instanceof QueryPanel ? panel.channel.shown?.start.header : undefined;
  const fields = [...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("[name]")];
  const was: Attrs = { ...attrs, view: viewNamed(attrs.view) ?? "", windows: attrs.windows?.toLowerCase() ?? "" };
  const hidden: Record<string, boolean> = { query: !query, pull: !query?.pull };

  for (const field of fields) field.value = was[field.name] ?? "";
  for (const part of form.querySelectorAll<HTMLElement>("[data-for]"))
    part.hidden = hidden[part.dataset.for ?? ""] ?? false;
  setText(find(dialog, "h2"), panel.title);
  setText(fault, "");
  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = fields.map(({ name, value }) => [name, value.trim()] as const);
    const changes: Attrs = Object.fromEntries(typed.filter(([name, value]) => value !== (was[name] ?? "")));
    // The old type's axes may not suit the new one.
    if (changes.view !== undefined) Object.assign(changes, { x: "", series: "" });
    // A range is of no use to a query that has not read that far back. But a total would only count from there.
    const isTotal = header?.view === "keyed" && !isWindowed(header);
    const startsLater = attrs.from ? spanIn(attrs.from) : header?.from === "latest";
    if (changes.range && startsLater && !isTotal) changes.from = changes.range;
    const next = { ...attrs, ...changes };
    const drawn =
      header && (viewNamed(next.view) || next.y) && readSpec(header, { ...next, view: next.view || "number" });
    const problem = readSettings(next).problem ?? (drawn ? drawn.problem : undefined);
    setText(fault, problem ? `${problem.title}. ${problem.detail}` : "");
    if (problem) return;
    dialog.close();
    save({ id, attrs: changes });
  };
  dialog.showModal();
}
