import { button, type Child, h, icon } from "./dom";
import type { IconName } from "./icons";

export interface MenuItem {
  label: string;
  icon?: IconName;
  /** The shortcut that does the same. */
  keys?: string;
  /** Shown at the far end of the line. */
  aside?: Child;
  disabled?: boolean;
  run(): unknown;
}

/** False leaves nothing, so an item can be conditional. */
export type MenuEntry = MenuItem | "separator" | false | undefined;

const gap = 4;

/** Opens a menu under a button, or above it where there is no room. */
export function openMenu(opener: HTMLElement, entries: MenuEntry[]): void {
  const menu = h("div", "menu", ...entries.map((entry) => entry && (entry === "separator" ? h("hr") : item(entry))));
  menu.popover = "auto";
  menu.role = "menu";
  menu.ariaLabel = opener.ariaLabel ?? opener.textContent;
  // In the capture phase, so that the focus is back on the opener before an item moves it.
  menu.addEventListener("click", () => menu.hidePopover(), { capture: true });
  menu.addEventListener("toggle", () => menu.matches(":popover-open") || menu.remove());
  menu.addEventListener("keydown", (event) => moveFocus(menu, event));

  opener.focus(); // Some browsers do not focus a clicked button.
  (opener.closest("dialog, main, aside") ?? document.body).append(menu);
  menu.showPopover();
  place(menu, opener);
  menu.querySelector<HTMLElement>("button:enabled")?.focus();
}

/** A button that opens a menu, whose entries are made when it does. */
export function menuButton(classes: string, entries: () => MenuEntry[], ...label: (Node | string)[]): HTMLElement {
  const opener = button(classes, () => openMenu(opener, entries()), ...label);
  opener.ariaHasPopup = "menu";
  return opener;
}

/** Puts something that floats beside its anchor, inside the window. */
export function place(floating: HTMLElement, anchor: Element): void {
  const { top, bottom, right } = anchor.getBoundingClientRect();
  const fits = bottom + gap + floating.offsetHeight < innerHeight;
  floating.style.top = `${fits ? bottom + gap : Math.max(0, top - gap - floating.offsetHeight)}px`;
  floating.style.left = `${Math.max(gap, right - floating.offsetWidth)}px`;
}

function item({ label, icon: sign, keys, aside, disabled = false, run }: MenuItem): HTMLElement {
  const hint = keys && h("kbd", "end", keys);
  if (hint) hint.ariaHidden = "true";
  const element = button("item", run, sign && icon(sign), h("span", "", label), aside, hint);
  element.role = "menuitem";
  element.disabled = disabled;
  return element;
}

function moveFocus(menu: HTMLElement, event: KeyboardEvent): void {
  if (event.key === "Tab") menu.hidePopover();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const items = [...menu.querySelectorAll<HTMLElement>("button:enabled")];
  items.at((items.indexOf(event.target as HTMLElement) + step) % items.length)?.focus();
}
