import { isTyping } from "./dom";

/** Reports whether a key press is a shortcut of one key: it is not typed into something, and has no Ctrl, Cmd or Alt. */
export function isSingleKey(event: KeyboardEvent): boolean {
  return Boolean(event.key) && !isTyping(event) && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** Binds single keys, except while they are being typed into something. */
export function onKeys(element: HTMLElement, actions: Record<string, () => unknown>): void {
  element.addEventListener("keydown", (event) => {
    const action = actions[event.key];
    if (!action || !isSingleKey(event)) return;
    event.preventDefault();
    action();
  });
}
