import type { EditorView } from "@codemirror/view";
import { button, type Child, h, icon } from "../../dom";
import { type Finding, findings, type OfferedFix, safeFix } from "./findings";
import { applyFix, fixAll } from "./rewrite";

/** How much of the text around an edit its preview shows. */
const contextLength = 24;
const maxEditLength = 300;

/** Explains findings, with a button for each fix. It is for the text as it is now, and must go when that changes. */
export function card(view: EditorView, shown: Finding[]): HTMLElement {
  const element = h("div", "advice", ...shown.map((finding) => explanation(view, finding)));
  element.role = "dialog";
  element.ariaLabel = shown.map(({ title }) => title).join(". ");
  return element;
}

function explanation(view: EditorView, finding: Finding): HTMLElement {
  const { level, title, hint, fixes } = finding;
  const safe = safeFix(finding);
  const choices = fixes.filter((fix) => fix !== safe);
  return h(
    "div",
    `finding ${level}`,
    icon(level === "error" ? "circle-x" : "info"),
    h(
      "div",
      "",
      h("b", "", title),
      hint && h("p", "", hint),
      safe && safeButtons(view, safe),
      choices.length > 0 && h("span", "caption", "Your choice"),
      ...choices.map((fix) => choice(view, fix)),
    ),
  );
}

function safeButtons(view: EditorView, fix: OfferedFix): HTMLElement {
  const others = view.state.field(findings).all.filter(safeFix).length > 1;
  return h(
    "div",
    "row",
    action(view, () => applyFix(view, fix), icon("wrench"), h("span", "", fix.title), keys("Ctrl .")),
    others && action(view, () => fixAll(view), "Fix all", keys("Ctrl Shift .")),
  );
}

function choice(view: EditorView, fix: OfferedFix): HTMLElement {
  const assumes = h("p", "", `Assumes ${fix.assumes}`);
  const apply = action(view, () => applyFix(view, fix), icon("pencil"), h("span", "", fix.title));
  apply.ariaDescription = assumes.textContent;
  return h("div", "choice", apply, assumes, preview(view.state.doc.toString(), fix));
}

function action(view: EditorView, run: () => void, ...label: Child[]): HTMLElement {
  const act = () => {
    view.focus();
    run();
  };
  return button("btn small", act, ...label);
}

function keys(text: string): HTMLElement {
  const element = h("kbd", "", text);
  element.ariaHidden = "true";
  return element;
}

/** What a fix takes out and puts in, with a little of the text around it. */
function preview(text: string, { edits }: OfferedFix): HTMLElement {
  const parts: Child[] = [];
  let end = Math.max(0, (edits[0]?.from ?? 0) - contextLength);
  if (end > 0) parts.push("…");
  for (const { from, to, insert } of edits) {
    parts.push(shortened(oneLine(text.slice(end, from)), 2 * contextLength));
    parts.push(from < to && h("del", "", shortened(oneLine(text.slice(from, to)), maxEditLength)));
    parts.push(insert && h("ins", "", shortened(insert, maxEditLength)));
    end = to;
  }
  parts.push(oneLine(text.slice(end, end + contextLength)), end + contextLength < text.length && "…");
  return h("code", "preview", ...parts);
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, " ");
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length / 2)}…${text.slice(-length / 2)}` : text;
}
