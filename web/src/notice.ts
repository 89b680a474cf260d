import { cause } from "./cause";
import { button, type Child, h, icon } from "./dom";
import { clock } from "./format";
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

/** Says that something cannot be read or, if it was at some time, how old what is on show is. */
export function readFailure(title: string, why: string, retry: () => void, readAt?: number): HTMLElement {
  const parts = { detail: cause(why), action: button("btn small", retry, "Retry") };
  return readAt
    ? notice("warning", { title: `As of ${clock(readAt)}`, ...parts })
    : notice("error", { title, ...parts });
}

/** Named places for notices, so that a newer one replaces the older and the rest stay put. */
export class Notices {
  readonly element: HTMLElement;
  readonly #shown = new Map<string, HTMLElement>();

  constructor(element: HTMLElement) {
    this.element = element;
  }

  show(name: string, next: HTMLElement, place: "append" | "prepend" = "append"): void {
    const previous = this.#shown.get(name);
    if (previous?.isEqualNode(next)) return;
    if (previous) previous.replaceWith(next);
    else this.element[place](next);
    this.#shown.set(name, next);
  }

  clear(name: string): void {
    this.#shown.get(name)?.remove();
    this.#shown.delete(name);
  }
}
