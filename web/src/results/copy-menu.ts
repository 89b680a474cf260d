import { icon } from "../dom";
import { copy } from "../grid/copy";
import { type MenuEntry, menuButton } from "../menu";
import type { Views } from "./views";

/** The button that copies a result's selection, or all of the rows on show. */
export function copyMenu(views: Views): HTMLElement {
  const entries = (): MenuEntry[] => {
    const selected = views.grid?.selected();
    return [
      selected && { label: "Selection as TSV", run: () => copy(selected, "tsv") },
      selected && { label: "Selection as Markdown", run: () => copy(selected, "markdown") },
      selected && "separator",
      { label: "Rows as TSV", run: () => copy(views.table(), "tsv") },
      { label: "Rows as Markdown", run: () => copy(views.table(), "markdown") },
    ];
  };
  return menuButton("btn ghost small", entries, icon("copy"), "Copy");
}
