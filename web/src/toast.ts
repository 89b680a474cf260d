import { button, fill, find, h } from "./dom";
import type { MenuItem } from "./menu";

const shownMs = 10_000;
const briefMs = 4000;

let timer = 0;

/** Says for a moment what has just happened, perhaps with a button that takes it back. */
export function toast(message: string, action?: MenuItem): void {
  const element = find(document, ".toast");
  fill(element, message, action && actionButton(action));
  clearTimeout(timer);
  timer = window.setTimeout(hideToast, action ? shownMs : briefMs);
}

export function hideToast(): void {
  fill(find(document, ".toast"));
}

function actionButton({ label, keys, run }: MenuItem): HTMLElement {
  const hint = keys && h("kbd", "", keys);
  if (hint) hint.ariaHidden = "true";
  const act = () => {
    hideToast();
    run();
  };
  return button("btn small", act, label, hint);
}
