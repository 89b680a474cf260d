import type { IconName } from "../icons";
import { isSingleKey } from "../keys";
import type { MenuItem } from "../menu";

const sequenceMs = 1500;

const links = () => [...document.querySelectorAll<HTMLAnchorElement>(".rail [data-key]")];

/** Binds G and then a section's key. It hears keys first, since the second may mean something by itself. */
export function bindSectionKeys(): void {
  let until = 0;
  const onKey = (event: KeyboardEvent) => {
    if (!isSingleKey(event)) return;
    const key = event.key.toUpperCase();
    const link = event.timeStamp < until && links().find(({ dataset }) => dataset.key === key);
    until = key === "G" ? event.timeStamp + sequenceMs : 0;
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    link.click();
  };
  addEventListener("keydown", onKey, { capture: true });
}

export function sectionCommands(): MenuItem[] {
  return links().map((link) => ({
    label: `Go to ${link.ariaLabel}`,
    icon: link.dataset.icon as IconName,
    keys: `G ${link.dataset.key}`,
    run: () => link.click(),
  }));
}
