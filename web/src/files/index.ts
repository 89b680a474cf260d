import type { MenuItem } from "../menu";
import type { NotebookFile } from "../notebook/file";

/** Binds the list of notebooks, in the sidebar or on the home page. On a notebook's page it is given the open file. */
export function bindFiles(_open?: NotebookFile): void {}

/** What can be done to files, for the command palette. */
export function fileCommands(): MenuItem[] {
  return [];
}

/** The paths of the workspace's notebooks, for the command palette. */
export function notebookPaths(): string[] {
  return [];
}
