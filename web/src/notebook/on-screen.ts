// Whether a cell is a panel of its notebook's screen. A query is unless it says otherwise, and prose only if it asks.
import type { Cell } from "./cell";
import { SqlCell } from "./sql-cell";

/** As in notebooks/panel.go, which has the last word. */
const marker = /^<!--\s*panel\s*(\{.*\}|[\w.-]+=.*)?\s*-->[ \t]*\n*/gim;

export function isOnScreen(cell: Cell): boolean {
  const { text, attrs } = cell.data;
  return cell instanceof SqlCell ? attrs?.screen?.toLowerCase() !== "hide" : text.search(marker) >= 0;
}

export function toggleOnScreen(cell: Cell): void {
  const shown = isOnScreen(cell);
  if (cell instanceof SqlCell) cell.setAttrs({ screen: shown ? "hide" : undefined });
  else cell.setText(shown ? cell.data.text.replace(marker, "") : `<!-- panel -->\n${cell.data.text}`);
}
