import { call, messageOf, notebookPath, request, url } from "../api";
import { pickConnection } from "../connections/picker";
import { find, onActions } from "../dom";
import { newNotebook } from "../files";
import { onKeys } from "../keys";
import { offerSampleNotebook } from "../samples/dialog";
import { announce } from "./announce";
import { confirm } from "./confirm";
import { bindSectionKeys } from "./sections";

/** Binds what is the same on every page: the rail, the dialogs and the actions of the home page. */
export function bindShell(): void {
  onActions(document.body, { newNotebook, showShortcuts, closeDialog, toggleSide, addExample, reset, pickConnection });
  onActions(document.body, { sampleNotebook: ({ dataset }) => offerSampleNotebook(dataset.samples ?? "") });
  onKeys(document.body, { n: newNotebook, "?": showShortcuts });
  bindSectionKeys();
  addEventListener("resize", showSideState);
  showSideState();
}

function showShortcuts(): void {
  document.querySelector<HTMLDialogElement>("#shortcuts")?.showModal();
}

export function closeDialog(button: HTMLElement): void {
  button.closest("dialog")?.close();
}

async function addExample({ dataset }: HTMLElement): Promise<void> {
  try {
    const { path } = await call<{ path: string }>("POST", "/examples", { path: dataset.name });
    location.assign(url(notebookPath(path)));
  } catch (error) {
    announce("error", "The notebook could not be added", messageOf(error));
  }
}

async function reset({ dataset }: HTMLElement): Promise<void> {
  const details = [
    `This deletes every stream, table, topic, query and generator on ${dataset.connection}, with all their data. It cannot be undone.`,
    dataset.onKafka === undefined
      ? "Your notebooks are kept."
      : "Your notebooks are kept, and so is all that is on the Kafka cluster.",
  ];
  if (!(await confirm({ title: "Reset engine data?", details, action: "Delete all data" }))) return;
  try {
    await request("POST", dataset.path ?? "");
    announce("info", "The engine is empty", "Run a notebook to fill it again.");
  } catch (error) {
    announce("error", "The engine could not be reset", messageOf(error));
  }
}

function toggleSide(): void {
  const side = find(document, ".side");
  side.className = side.checkVisibility() ? "side closed" : "side open";
  showSideState();
}

function showSideState(): void {
  const shown = document.querySelector(".side")?.checkVisibility();
  document.querySelector("[data-action=toggleSide]")?.setAttribute("aria-expanded", String(shown));
}
