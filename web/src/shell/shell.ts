import { call, messageOf, notebookPath, request, url } from "../api";
import { find, isTyping, onActions, setText } from "../dom";
import { notice } from "../notice";
import { confirm } from "./confirm";

/** Binds what is the same on every page: the rail, the dialogs and the actions of the home page. */
export function bindShell(): void {
  onActions(document.body, { newNotebook, showShortcuts, closeDialog, toggleSide, startTour, reset });
  document.querySelector("#new-notebook form")?.addEventListener("submit", createNotebook);
  document.addEventListener("keydown", (event) => {
    const shortcut = { n: newNotebook, "?": showShortcuts }[event.key];
    if (!shortcut || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    shortcut();
  });
  addEventListener("resize", showSideState);
  showSideState();
}

function showShortcuts(): void {
  document.querySelector<HTMLDialogElement>("#shortcuts")?.showModal();
}

function closeDialog(button: HTMLElement): void {
  button.closest("dialog")?.close();
}

function newNotebook(): void {
  document.querySelector<HTMLDialogElement>("#new-notebook")?.showModal();
}

async function createNotebook(event: Event): Promise<void> {
  event.preventDefault();
  const form = event.target as HTMLFormElement;
  await open("/notebooks", { title: find<HTMLInputElement>(form, "input").value }).catch((error) =>
    setText(find(form, "[role=alert]"), messageOf(error)),
  );
}

function startTour(): void {
  open("/tour").catch((error) => announce("error", "The tour could not be added", messageOf(error)));
}

/** Opens the notebook that a request creates. */
async function open(action: string, body?: unknown): Promise<void> {
  const { path } = await call<{ path: string }>("POST", action, body);
  location.assign(url(notebookPath(path)));
}

async function reset({ dataset }: HTMLElement): Promise<void> {
  const details = [
    `This deletes every stream, table, topic, query and generator on ${dataset.connection}, with all their data. It cannot be undone.`,
    "Your notebooks are kept.",
  ];
  if (!(await confirm({ title: "Reset engine data?", details, action: "Delete all data" }))) return;
  try {
    await request("POST", dataset.path ?? "");
    announce("info", "The engine is empty", "Run a notebook to fill it again.");
  } catch (error) {
    announce("error", "The engine could not be reset", messageOf(error));
  }
}

function announce(level: "info" | "error", title: string, detail: string): void {
  find(document, ".banners").replaceChildren(notice(level, { title, detail }));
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
