import { call } from "../api";
import { count } from "../format";
import { deletedColumn } from "../grid/table";
import type { Output, Snapshot } from "../results/host";

/** Far more than the server pins. A result beyond it is not worth sending. */
const maxCharacters = 1_000_000;

/**
 * Resolves to the prose that makes a cell's present result its expected one. below is the text of the prose cell
 * under it, if there is one: an expect table at its start is replaced, and the rest is kept.
 * It fails with a sentence for the user if the result cannot be pinned.
 */
export async function pinnedProse(outputs: Output[], below = ""): Promise<string> {
  const { columns, rows } = checkable(outputs);
  return (await call<{ text: string }>("POST", "/expect", { columns, rows, below })).text;
}

/** Finds the result that `workbench test` checks: that of the cell's last SELECT. */
function checkable(outputs: Output[]): Snapshot {
  if (outputs.length === 0) throw new Error("There is no result to pin. Run the cell first.");
  if (outputs.some(({ failed }) => failed)) throw new Error("The cell failed, so its result cannot be pinned.");
  const select = outputs.findLast(({ kind }) => kind === "pull" || kind === "push");
  if (!select) throw new Error("Only the result of a SELECT can be pinned, and this cell has none.");
  const [table] = select.tables;
  if (!table) throw new Error("The cell's last SELECT has given no result to pin.");
  if (table.columns.includes(deletedColumn)) {
    throw new Error("A test checks a table's final state, so its changes cannot be pinned. Pin it from the Table tab.");
  }
  if (table.incomplete) throw new Error(`Only a whole result can be pinned. ${table.incomplete}`);
  const characters = table.rows.flat().reduce((sum, value) => sum + (value?.length ?? 0), 0);
  if (characters > maxCharacters) {
    throw new Error(`The result has ${count(characters)} characters, which is too big to pin.`);
  }
  return table;
}
