import { type Child, h } from "../../dom";
import { highlight } from "../ksql-language";
import type { Help, Signature } from "./server";

/** A signature that is longer than this has a line for each parameter. */
const signatureColumns = 54;

export function helpView(help: Help): HTMLElement {
  return h(
    "div",
    "help",
    help.title && h("pre", "", ...highlight(help.title)),
    ...(help.signatures ?? []).map(signatureView),
    help.doc && h("p", "", ...help.doc.split("`").map((part, i) => (i % 2 ? h("code", "", part) : part))),
    help.facts && h("dl", "", ...help.facts.flatMap((fact) => [h("dt", "", fact.label), h("dd", "mono", fact.value)])),
    help.members && membersView(help),
    help.example && h("pre", "example", ...highlight(help.example)),
  );
}

function signatureView({ name, params = [], returns = "" }: Signature): HTMLElement {
  const parts = params.map(({ name, type, optional, variadic, current }) =>
    h(
      current ? "mark" : "span",
      "",
      optional && "[",
      name,
      type && " ",
      ...typeView(type),
      variadic && "…",
      optional && "]",
    ),
  );
  const width = parts.reduce((sum, part) => sum + part.textContent.length + 2, name.length + returns.length + 2);
  const [open, between, close] = width > signatureColumns ? ["(\n  ", ",\n  ", "\n)"] : ["(", ", ", ")"];
  const list = parts.flatMap((part, i) => [i > 0 && between, part]);
  return h("pre", "", h("span", "syn-function", name), open, ...list, close, returns && ": ", ...typeView(returns));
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
