import { hideToast, toast } from "../toast";
import type { CellList } from "./cell-list";
import type { CellData } from "./document";
import { SqlCell } from "./sql-cell";

/** What keys, buttons and the cell menu can do to the selected cell, by the names in data-action. */
export function cellCommands(cells: CellList) {
  let copied: CellData | undefined;

  function showToast(shown: boolean): void {
    if (shown) toast("Cell deleted", { label: "Undo", keys: "Z", run: () => cells.undoDelete() });
    else hideToast();
  }

  function copy(): void {
    if (cells.selected) copied = { ...cells.selected.data };
  }

  return {
    runSelected: () => cells.selected?.run(),
    runAndAdvance() {
      void cells.selected?.run();
      if (cells.position < cells.all.length - 1) cells.step(1);
      else cells.add(cells.all.length, "sql").edit();
    },
    runAndInsert() {
      void cells.selected?.run();
      cells.add(cells.position + 1, "sql").edit();
    },
    stopSelected: () => cells.selected instanceof SqlCell && cells.selected.stop(),
    enter: () => cells.selected?.edit(),
    leave: () => cells.select(cells.selected),
    next: () => cells.step(1),
    previous: () => cells.step(-1),
    moveUp: () => cells.move(-1),
    moveDown: () => cells.move(1),
    insertAbove: () => cells.add(cells.position, "sql"),
    insertBelow: () => cells.add(cells.position + 1, "sql"),
    sqlAbove: () => cells.add(cells.position, "sql").edit(),
    sqlBelow: () => cells.add(cells.position + 1, "sql").edit(),
    markdownBelow: () => cells.add(cells.position + 1, "markdown").edit(),
    appendSql: () => cells.add(cells.all.length, "sql").edit(),
    appendMarkdown: () => cells.add(cells.all.length, "markdown").edit(),
    toSql: () => cells.convert("sql"),
    toMarkdown: () => cells.convert("markdown"),
    copy,
    cut() {
      copy();
      showToast(cells.delete());
    },
    paste() {
      showToast(false);
      if (copied) cells.insert(cells.position + 1, copied);
    },
    duplicate: () => cells.selected && cells.insert(cells.position + 1, cells.selected.data),
    delete: () => showToast(cells.delete()),
    undoDelete() {
      showToast(false);
      cells.undoDelete();
    },
  };
}

export type Commands = Record<keyof ReturnType<typeof cellCommands> | "save" | "runAll" | "stopAll", () => unknown>;
