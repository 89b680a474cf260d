import { isTyping } from "../dom";
import type { MenuItem } from "../menu";

/** Something that the page can do. Its keys are written as the palette shows them, such as "Shift Enter" or "D D". */
export interface Command extends MenuItem {
  /**
   * Where its keys work, if not in command mode alone. On "cell" the cell itself must have the focus,
   * since they would take a key away from a focused button or link.
   */
  scope?: "page" | "notebook" | "cell";
  /** It is only a key, and not worth a line in the palette. */
  unlisted?: boolean;
}

const sequenceMs = 1000;
const keyNames: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };

/** Binds the commands' keys, in Jupyter's two modes. */
export function bindKeys(commands: () => Command[], signal: AbortSignal): void {
  let previous = { chord: "", at: 0 };
  const onKey = (event: KeyboardEvent) => {
    if (event.isComposing || !event.key || document.querySelector("dialog[open], .menu:popover-open")) return;
    // An editor claims the notebook's keys only so that the browser leaves them alone.
    if (event.defaultPrevented && !(event.target as Element).closest(".cm-editor")) return;
    const chord = chordOf(event);
    const sequence = event.timeStamp - previous.at < sequenceMs && !event.repeat ? `${previous.chord} ${chord}` : "";
    const command = commands().find((c) => (c.keys === chord || c.keys === sequence) && reaches(c, event));
    previous = { chord: command || isTyping(event) ? "" : chord, at: event.timeStamp };
    if (!command) return;
    event.preventDefault();
    if (!command.disabled) command.run();
  };
  document.addEventListener("keydown", onKey, { signal });
}

function reaches({ scope }: Command, event: KeyboardEvent): boolean {
  const target = event.target as Element;
  if (scope === "page") return true;
  if (target.closest(".side, .rail, .params, [popover]")) return false;
  if (scope === "cell") return target.matches(".cells > *");
  return scope === "notebook" || !isTyping(event);
}

function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key, code }: KeyboardEvent): string {
  const command = ctrlKey || metaKey;
  const name = command && code === "Minus" ? "-" : (keyNames[key] ?? (key.length === 1 ? key.toUpperCase() : key));
  // Some layouts need Shift to type these at all.
  const shifted = shiftKey && (command || !/^[\d/]$/.test(name));
  return [command && "Ctrl", shifted && "Shift", altKey && "Alt", name].filter(Boolean).join(" ");
}
