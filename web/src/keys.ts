import { isTyping } from "../dom";

/** Binds single keys, except while they are being typed into something. */
export function onKeys(element: HTMLElement, actions: Record<string, () => unknown>): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || isTyping(event) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
}
