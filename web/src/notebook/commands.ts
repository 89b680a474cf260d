import { messageOf } from "../api";
import { pick } from "../shell/picker";
import { hideToast, toast } from "../toast";
import type { CellList } from "./cell-list";
import type { CellData } from "./document";
import { pinnedProse } from "./expect";
import type { Command } from "./keys";
import { ProseCell } from "./prose-cell";
import { SqlCell } from "./sql-cell";

/** What X or C last took. */
let copied: CellData | undefined;

/** What keys, the palette and the cell's menu can do to the cells, as they are now. */
export function cellCommands(cells: CellList) {
  return { ...running(cells), ...moving(cells), ...arranging(cells), ...editing(cells) };
}

function selectedSql({ selected }: CellList): SqlCell | undefined {
  return selected instanceof SqlCell ? selected : undefined;
}

function running(cells: CellList) {
  const { selected: cell } = cells;
  const sql = selectedSql(cells);
  const runAndAdvance = () => {
    void cell?.run();
    if (!cells.step(1)) cells.add(cells.all.length, "sql").edit();
  };
  const runAndInsert = () => {
    void cell?.run();
    cells.add(cells.position + 1, "sql").edit();
  };
  return {
    runSelected: {
      label: "Run the cell",
      icon: "play",
      keys: "Ctrl Enter",
      scope: "notebook",
      disabled: !cell,
      run: () => cell?.run(),
    },
    runAndAdvance: {
      label: "Run and go on",
      keys: "Shift Enter",
      scope: "notebook",
      unlisted: true,
      run: runAndAdvance,
    },
    runAndInsert: {
      label: "Run and insert below",
      keys: "Alt Enter",
      scope: "notebook",
      unlisted: true,
      run: runAndInsert,
    },
    runSelection: {
      label: "Run the selection",
      icon: "play",
      keys: "Ctrl Shift Enter",
      scope: "notebook",
      disabled: !sql,
      run: () => sql?.runSelection(),
    },
    stopSelected: {
      label: "Stop the cell",
      icon: "square",
      keys: "I I",
      disabled: !sql?.active,
      run: () => sql?.stop(),
    },
    pause: {
      label: "Pause or resume the rows",
      icon: "pause",
      keys: "P",
      disabled: !sql?.state,
      run: () => sql?.runner.togglePause(),
    },
    foldOutput: {
      label: sql?.folded ? "Show the output" : "Fold the output",
      icon: "chevrons-down-up",
      keys: "O",
      disabled: !sql?.state,
      run: () => sql?.toggleOutput(),
    },
    explain: {
      label: sql?.preview.open ? "Hide the plan" : "Show the plan, without running",
      icon: "workflow",
      keys: "E",
      disabled: !sql?.preview.available,
      run: () => sql?.preview.toggle(),
    },
    pin: { label: "Pin as expected", icon: "pin", disabled: !sql?.state, run: () => sql && pin(cells, sql) },
  } satisfies Record<string, Command>;
}

function moving(cells: CellList) {
  const key = (keys: string, scope: Command["scope"], run: () => unknown): Command => ({
    label: "",
    keys,
    scope,
    run,
    unlisted: true,
  });
  return {
    enter: key("Enter", "cell", () => cells.selected?.edit()),
    leave: key("Esc", "notebook", () => cells.select(cells.selected)),
    next: key("J", undefined, () => cells.step(1)),
    previous: key("K", undefined, () => cells.step(-1)),
    down: key("↓", "cell", () => cells.step(1)),
    up: key("↑", "cell", () => cells.step(-1)),
    // As in Jupyter, these two stay in command mode.
    insertAbove: key("A", undefined, () => cells.add(cells.position, "sql")),
    insertBelow: key("B", undefined, () => cells.add(cells.position + 1, "sql")),
  };
}

function arranging(cells: CellList) {
  const { selected: cell, position } = cells;
  const disabled = !cell;
  const undo: Command = {
    label: "Undo the last deletion of a cell",
    icon: "undo-2",
    keys: "Z",
    disabled: !cells.canUndo,
    run() {
      hideToast();
      cells.undoDelete();
    },
  };
  const remove = () => {
    cells.delete();
    toast("Cell deleted", { ...undo, label: "Undo" });
  };
  const copy = () => {
    copied = cell && { ...cell.data };
  };
  const cut = () => {
    copy();
    remove();
  };
  const paste = () => {
    hideToast();
    if (copied) cells.insert(position + 1, copied);
  };
  return {
    sqlAbove: { label: "Add KSQL above", icon: "plus", keys: "A", run: () => cells.add(position, "sql").edit() },
    sqlBelow: { label: "Add KSQL below", icon: "plus", keys: "B", run: () => cells.add(position + 1, "sql").edit() },
    markdownBelow: { label: "Add Markdown below", icon: "plus", run: () => cells.add(position + 1, "markdown").edit() },
    duplicate: {
      label: "Duplicate the cell",
      icon: "copy",
      disabled,
      run: () => cell && cells.insert(position + 1, cell.data),
    },
    moveUp: { label: "Move up", icon: "arrow-up", keys: "Alt ↑", disabled: position < 1, run: () => cells.move(-1) },
    moveDown: {
      label: "Move down",
      icon: "arrow-down",
      keys: "Alt ↓",
      disabled: !cell?.nextSibling,
      run: () => cells.move(1),
    },
    cut: { label: "Cut the cell", icon: "scissors", keys: "X", disabled, run: cut },
    copy: { label: "Copy the cell", icon: "copy", keys: "C", disabled, run: copy },
    paste: { label: "Paste the cell", icon: "clipboard-paste", keys: "V", disabled: !copied, run: paste },
    delete: { label: "Delete the cell", icon: "trash-2", keys: "D D", disabled, run: remove },
    undo,
  } satisfies Record<string, Command>;
}

function editing(cells: CellList) {
  const { selected: cell } = cells;
  const sql = selectedSql(cells);
  const disabled = !sql;
  const toggleManual = () => sql?.setAttrs({ run: sql.manual ? undefined : "manual" });
  return {
    // While it has the focus, the editor takes the keys of these three itself.
    format: { label: "Format", icon: "wrap-text", keys: "Shift Alt F", disabled, run: () => sql?.editor.format() },
    fix: {
      label: "Fix the mistake at the caret",
      icon: "wrench",
      keys: "Ctrl .",
      disabled,
      run: () => sql?.editor.fix(),
    },
    fixAll: {
      label: "Make all safe fixes",
      icon: "wrench",
      keys: "Ctrl Shift .",
      disabled,
      run: () => sql?.editor.fixAll(),
    },
    name: { label: "Name the cell", icon: "tag", disabled, run: () => sql && askName(sql) },
    manual: {
      label: sql?.manual ? "Include in Run all" : "Leave out of Run all",
      icon: "skip-forward",
      disabled,
      run: toggleManual,
    },
    split: {
      label: "Split at the caret",
      icon: "split",
      keys: "Ctrl Shift -",
      scope: "notebook",
      disabled: !cell,
      run: () => cells.split(),
    },
    merge: {
      label: "Merge with the cell below",
      icon: "merge",
      keys: "Shift M",
      disabled: !cells.canMerge,
      run: () => cells.merge(),
    },
    toSql: {
      label: "Make it KSQL",
      icon: "braces",
      keys: "Y",
      disabled: !(cell instanceof ProseCell),
      run: () => cells.convert("sql"),
    },
    toMarkdown: {
      label: "Make it Markdown",
      icon: "pencil",
      keys: "M",
      disabled,
      run: () => cells.convert("markdown"),
    },
  } satisfies Record<string, Command>;
}

function askName(cell: SqlCell): void {
  const list = (typed: string) => {
    const title = typed.trim();
    const label = title ? `Name it “${title}”` : "Leave it without a name";
    return { choices: [{ label, icon: "tag" as const, run: () => cell.setAttrs({ title }) }] };
  };
  pick({
    title: "Name the cell",
    placeholder: "A name for the header and the outline",
    text: cell.data.attrs?.title,
    list,
  });
}

async function pin(cells: CellList, cell: SqlCell): Promise<void> {
  if (cell.stale) return toast("The result is not of the cell as it stands. Run the whole cell first.");
  const below = cell.nextSibling instanceof ProseCell ? cell.nextSibling : undefined;
  const before = below?.data.text;
  try {
    const text = await pinnedProse(cell.runner.outputs(), before);
    if (!cell.isConnected || below?.data.text !== before) return;
    if (below) below.setText(text);
    else cells.add(cells.all.indexOf(cell) + 1, "markdown", text);
    cells.select(cell);
    toast("Pinned. “workbench test” now checks this result.");
  } catch (error) {
    toast(messageOf(error));
  }
}
