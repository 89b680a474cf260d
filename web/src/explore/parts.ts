import { type Child, h, icon } from "../dom";
import type { IconName } from "../icons";

/** A link to the page of a topic, a source or a query, whose name is clipped where room is short. */
export function anchor(href: string, name: string, sign?: IconName): HTMLElement {
  const link = h("a", "name-link", sign && icon(sign), h("span", "clip", name));
  link.href = href;
  link.title = name;
  return link;
}

/** Stands where a server gives no figure. */
export function notReported(): HTMLElement {
  return h("span", "dim", "Not reported");
}

/** A sentence in place of a view. */
export function blank(...parts: Child[]): HTMLElement {
  return h("div", "list-blank", ...parts.map((part) => (typeof part === "string" ? h("p", "", part) : part)));
}

/** A term and what is said of it. False leaves nothing, so a fact can be conditional. */
export type Fact = [term: string, ...details: Child[]] | false | undefined;

export function facts(...all: Fact[]): HTMLElement {
  return h(
    "dl",
    "fact-list",
    ...all.flatMap((one) => (one ? [h("dt", "", one[0]), h("dd", "", ...one.slice(1))] : [])),
  );
}

/** A titled part of a detail page. The head follows the title: a note, then an element of class "end". */
export function section(title: string, head: Child[], ...body: Child[]): HTMLElement {
  const element = h("section", "detail-section", h("header", "row", h("h2", "", title), ...head), ...body);
  element.ariaLabel = title;
  return element;
}

/** Puts children in an element, and leaves alone those that are as they were, with their focus and selection. */
export function refill(element: Element, ...children: Element[]): void {
  children.forEach((child, i) => {
    const old = element.children[i];
    if (!old) element.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (element.children.length > children.length) element.lastElementChild?.remove();
}
