import { type Child, fill, h } from "../dom";
import { duration } from "../format";
import { zone } from "../zone";
import { pageOf, type Sentence } from "./report";

/** Leaves out what says nothing: today's date, and milliseconds that are zero. */
export function moment(epochMs: number): string {
  const today = zone.format(Date.now())?.slice(0, 11) ?? "";
  return (
    zone
      .format(epochMs)
      ?.replace(today, "")
      .replace(/\.000$/, "") ?? String(epochMs)
  );
}

export function link(href: string, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(h("a", "funnel-link", ...children), { href });
}

export function spell(sentence: Sentence, connection: string): Child[] {
  return sentence.map(({ text, code, query, time, span }) => {
    if (time !== undefined) return h("b", "", `${moment(time)} ${zone.name}`);
    if (query) return link(pageOf(connection, "queries", query), query);
    if (code) return h("code", "", code);
    return span === undefined ? text : duration(span);
  });
}

/** Like fill, but it leaves an element alone if nothing has changed, or while the user is in it. */
export function fillIfChanged(element: HTMLElement, ...children: Child[]): void {
  const next = element.cloneNode() as HTMLElement;
  fill(next, ...children);
  if (!next.isEqualNode(element) && !element.querySelector(":focus")) fill(element, ...next.childNodes);
}
