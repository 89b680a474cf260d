import { isTyping } from "../dom";
import type { Commands } from "./commands";

type Bindings = Record<string, keyof Commands>;

const anywhere: Bindings = {
  "shift+enter": "runAndAdvance",
  "mod+enter": "runSelected",
  "alt+enter": "runAndInsert",
  "mod+s": "save",
  escape: "leave",
};

/** These would take a key away from a focused button, link or grid, so the cell itself must have the focus. */
const onCell: Bindings = { enter: "enter", arrowdown: "next", arrowup: "previous" };

const commandMode: Bindings = {
  j: "next",
  k: "previous",
  "alt+arrowup": "moveUp",
  "alt+arrowdown": "moveDown",
  a: "insertAbove",
  b: "insertBelow",
  m: "toMarkdown",
  y: "toSql",
  x: "cut",
  c: "copy",
  v: "paste",
  z: "undoDelete",
  "d d": "delete",
  "i i": "stopSelected",
  "0 0": "stopAll",
};

const sequenceMs = 1000;

/** Binds Jupyter's keys. */
export function bindKeys(commands: Commands, signal: AbortSignal): void {
  let previous = { chord: "", at: 0 };
  const onKey = (event: KeyboardEvent) => {
    if (event.isComposing || document.querySelector("dialog[open], :popover-open")) return;
    if (event.defaultPrevented && !isTyping(event)) return;
    const chord = chordOf(event);
    const sequence = event.timeStamp - previous.at < sequenceMs && !event.repeat ? `${previous.chord} ${chord}` : "";
    const bindings = bindingsFor(event);
    const command = bindings[sequence] ?? bindings[chord];
    previous = { chord: command || isTyping(event) ? "" : chord, at: event.timeStamp };
    if (!command) return;
    event.preventDefault();
    commands[command]();
  };
  document.addEventListener("keydown", onKey, { signal });
}

function bindingsFor(event: KeyboardEvent): Bindings {
  const target = event.target as Element;
  if (target.closest(".side, .rail")) return { "mod+s": "save" };
  if (isTyping(event)) return anywhere;
  return { ...anywhere, ...commandMode, ...(target.matches(".cells > *") && onCell) };
}

function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key }: KeyboardEvent): string {
  return [(ctrlKey || metaKey) && "mod", altKey && "alt", shiftKey && "shift", key.toLowerCase()]
    .filter(Boolean)
    .join("+");
}
