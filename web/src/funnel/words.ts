import { connectionPage } from "../api";
import { type Child, h } from "../dom";
import { duration } from "../format";
import { zone } from "../zone";
import type { Sentence } from "./report";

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
    if (query) return link(connectionPage(connection, "queries", query), query);
    if (code) return h("code", "", code);
    return span === undefined ? text : duration(span);
  });
}
