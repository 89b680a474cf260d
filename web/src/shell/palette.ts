import { notebookPath, url } from "../api";
import { connectionCommands } from "../connections/picker";
import { find, onActions } from "../dom";
import { fileCommands, notebookPaths } from "../files";
import { importCommands } from "../import";
import { type Choice, matching, pick } from "./picker";
import { sectionCommands } from "./sections";

let pageChoices: () => Choice[] = () => [];

/** Binds the command palette, which any page with its dialog has. */
export function bindPalette(): void {
  if (!document.querySelector("#picker")) return;
  onActions(document.body, { palette: openPalette });
  document.addEventListener("keydown", (event) => {
    // A browser that fills in a form sends events with no key.
    if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.key.toLowerCase() !== "k") return;
    event.preventDefault();
    openPalette();
  });
}

/** Gives the palette what this page can do. These come first. */
export function offerInPalette(choices: () => Choice[]): void {
  pageChoices = choices;
}

function openPalette(): void {
  const all = [...pageChoices(), ...fileCommands(), ...importCommands(), ...everywhere()].filter(
    (choice) => !choice.disabled,
  );
  pick({
    title: "Commands",
    placeholder: "Type a command, a heading or a notebook",
    list: (query) => matching(all, query),
  });
}

function everywhere(): Choice[] {
  const shortcuts = find<HTMLDialogElement>(document, "#shortcuts");
  const notebooks = notebookPaths().map(
    (path): Choice => ({
      label: path,
      icon: "file-text",
      aside: "Open",
      run: () => location.assign(url(notebookPath(path))),
    }),
  );
  return [
    { label: "Keyboard shortcuts", icon: "keyboard", keys: "?", run: () => shortcuts.showModal() },
    ...sectionCommands(),
    ...connectionCommands(),
    ...notebooks,
  ];
}
