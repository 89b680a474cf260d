import { atHome, url } from "../api";
import { type Child, h, icon } from "../dom";
import type { IconName } from "../icons";
import { explorer } from "./explorer";
import { anchor } from "./parts";

export function sourceLink(name: string): HTMLElement {
  return anchor(explorer().link("sources", name), name);
}

export function linkButton(href: string, sign: IconName, label: Child, classes = "btn ghost"): HTMLElement {
  const link = h("a", classes, icon(sign), label);
  link.href = href;
  if (label instanceof Element) link.title = label.textContent ?? "";
  return link;
}

/** A button's words, which a narrow bar leaves to screen readers. */
export function roomy(label: string): HTMLElement {
  return h("span", "roomy", label);
}

export function backquote(name: string): string {
  return `\`${name.replaceAll("`", "``")}\``;
}

export function notebooksLink(): HTMLElement {
  return linkButton(url(atHome("/")), "notebook-text", "Open a notebook", "btn");
}
