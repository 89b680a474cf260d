import { setText } from "../dom";
import type { MenuItem } from "../menu";
import { toast } from "../toast";
import { ImportDialog } from "./dialog";

const dataFile = /\.(csv|tsv|tab|json|jsonl|ndjson)$/i;
const notebookFile = /\.(md|markdown|k?sql)$/i;

/** A read-only workbench has no dialog. */
let dialog: ImportDialog | undefined;

export function bindImport(): void {
  const element = document.querySelector<HTMLDialogElement>("#import");
  if (!element) return;
  dialog = new ImportDialog(element);
  const catalog = document.querySelector<HTMLElement>("ksql-catalog");
  if (catalog) acceptDrops(catalog, (over) => over.closest("details")?.dataset.name);
  acceptDrops(element);
  // Anywhere else, a file of data is not taken for a notebook. An editor takes a file's text itself.
  const elsewhere = (event: DragEvent) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (event.defaultPrevented || files.length !== 1 || !dataFile.test(files[0]?.name ?? "")) return;
    take(event);
    openImport(undefined, files[0]);
  };
  document.body.addEventListener("drop", elsewhere);
}

/** Opens the dialog, for a stream or table by its exact name, or else for a new one. */
export function openImport(source?: string, file?: File): void {
  dialog?.open(source, file);
}

export function importCommands(): MenuItem[] {
  return dialog ? [{ label: "Import a CSV or JSON file", icon: "upload", run: () => openImport() }] : [];
}

/**
 * Lets a file be dropped on an element, to import it into a source or else a new one.
 * For a list, source can be a function of the element under the pointer.
 */
export function acceptDrops(element: HTMLElement, source?: string | ((over: Element) => string | undefined)): void {
  const sourceAt = ({ target }: DragEvent) => (typeof source === "function" ? source(target as Element) : source);
  element.addEventListener("dragover", (event) => {
    if (!dialog || !event.dataTransfer?.types.includes("Files")) return;
    take(event);
    const name = sourceAt(event);
    const row =
      typeof source === "function" && name ? (event.target as Element).closest("details, [data-row]") : element;
    mark(row, name ? `Drop to import it into ${name}` : "Drop to import it");
  });
  element.addEventListener("dragleave", () => mark());
  element.addEventListener("drop", (event) => {
    mark();
    const files = [...(event.dataTransfer?.files ?? [])];
    const forTree = element.closest(".side") && files.every(({ name }) => notebookFile.test(name));
    if (!dialog || files.length === 0 || (forTree && document.querySelector("[data-listing]"))) return;
    take(event);
    if (files.length > 1) toast("Import one file at a time.");
    else openImport(sourceAt(event), files[0]);
  });
}

function take(event: DragEvent): void {
  event.preventDefault();
  event.stopPropagation();
  if (event.type === "drop") mark();
}

/** Shows where a drop would go, or that there is none. */
function mark(target?: Element | null, words = ""): void {
  for (const marked of document.querySelectorAll(".import-target")) marked.classList.remove("import-target");
  target?.classList.add("import-target");
  const hint = document.querySelector<HTMLElement>(".drop-hint");
  if (hint) hint.hidden = !target;
  const text = hint?.querySelector("span");
  if (text) setText(text, words);
}
