import { type Child, h, icon } from "./dom";
import type { IconName } from "./icons";

const icons = { error: "circle-x", warning: "triangle-alert", info: "info" } as const;

export interface NoticeParts {
  title: string;
  /** Beside the title: a position or a time. */
  aside?: Child;
  detail?: Child;
  action?: Child;
  icon?: IconName;
}

/** A message in place: what happened, what to try, and perhaps a button that tries it. */
export function notice(level: keyof typeof icons, parts: NoticeParts): HTMLElement {
  const { title, aside, detail, action } = parts;
  const element = h(
    "div",
    `notice ${level}`,
    icon(parts.icon ?? icons[level]),
    h("div", "", h("b", "", title), aside && h("span", "meta", aside), detail && h("p", "", detail)),
    action && h("div", "row", action),
  );
  if (level === "error") element.role = "alert";
  return element;
}

/** Named places for notices, so that a newer one replaces the older and the rest stay put. */
export class Notices {
  readonly element: HTMLElement;
  readonly #shown = new Map<string, HTMLElement>();

  constructor(element: HTMLElement) {
    this.element = element;
  }

  show(name: string, next: HTMLElement): void {
    const previous = this.#shown.get(name);
    if (previous?.isEqualNode(next)) return;
    if (previous) previous.replaceWith(next);
    else this.element.append(next);
    this.#shown.set(name, next);
  }

  clear(name: string): void {
    this.#shown.get(name)?.remove();
    this.#shown.delete(name);
  }
}
