import { connectionPage } from "../../api";
import { type Child, h } from "../../dom";
import type { EditorContext } from "../context";
import { highlight } from "../ksql-language";
import type { Help, Signature } from "./server";

export function helpView(help: Help, link?: Child): HTMLElement {
  return h(
    "div",
    "help",
    help.title && h("pre", "", ...highlight(help.title)),
    ...(help.signatures ?? []).map(signatureView),
    help.doc && proseView(help.doc),
    help.facts && h("dl", "", ...help.facts.flatMap((fact) => [h("dt", "", fact.label), h("dd", "mono", fact.value)])),
    help.members && membersView(help),
    help.example && h("pre", "example", ...highlight(help.example)),
    link,
  );
}

/** It opens a tab of its own, so that the notebook's queries run on. */
export function referenceLink({ connection }: EditorContext, help: Help): Child {
  if (!help.function) return undefined;
  const href = connectionPage(connection, "functions", help.function);
  return Object.assign(h("a", "reference", "Open in Functions"), { href, target: "_blank" });
}

/** What is in backticks is code. */
export function proseView(doc: string): HTMLElement {
  return h("p", "", ...doc.split("`").map((part, i) => (i % 2 ? h("code", "", part) : part)));
}

export function signatureView({ name, params = [], returns }: Signature): HTMLElement {
  const list = params.flatMap(({ name, type, optional, variadic, current }, i) => {
    const text = [optional && "[", name, type && " ", ...typeView(type), variadic && "…", optional && "]"];
    return [i > 0 && " ", h("span", "param", h(current ? "mark" : "span", "", ...text), i < params.length - 1 && ",")];
  });
  const result = returns ? [": ", ...typeView(returns)] : [];
  return h("pre", "signature", h("span", "syn-function", name), "(", ...list, ")", ...result);
}

/** A long list of alternatives may break after any of its bars. */
function typeView(type: string): Child[] {
  return type.split("|").flatMap((part, i) => [i > 0 && "|", i > 0 && h("wbr"), h("span", "syn-type", part)]);
}

function membersView({ members = [], more }: Help): HTMLElement {
  const rows = members.map(({ name, type, key }) =>
    h("li", "", h("span", "mono", name), h("span", "type", type, key && h("b", "", " KEY"))),
  );
  return h("ul", "", ...rows, Boolean(more) && h("li", "meta", `and ${more} more`));
}
