import { fill, find, h, setText } from "../dom";

export interface Question {
  title: string;
  details: string[];
  /** The words on the button that says yes. */
  action: string;
}

/** Asks in a modal dialog whose default is no. */
export function confirm({ title, details, action }: Question): Promise<boolean> {
  const dialog = find<HTMLDialogElement>(document, "#confirm");
  if (dialog.open) return Promise.resolve(false);
  setText(find(dialog, "h2"), title);
  fill(find(dialog, ".details"), ...details.map((detail) => h("p", "", detail)));
  setText(find(dialog, "[value=yes]"), action);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}
