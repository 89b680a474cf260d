import { button, fill, h, icon } from "../dom";
import { count, counted } from "../format";
import type { Column, Value } from "../live/messages";
import { Tabs } from "../tabs";
import { copyText, download } from "../transfer";
import { zone } from "../zone";
import { boundOf, isNested } from "./columns";
import { hasMembers, isJson } from "./json";
import { isTime } from "./times";
import { Tree } from "./tree";
import { parts, shown } from "./values";

/** How many characters of a text appear at a time. */
const pageLength = 20_000;

/** Opens a dialog with one value in full. Text that holds JSON opens as a tree, as a nested value does. */
export function showDetail(column: Column, value: Value): void {
  const tree = value !== null && hasMembers(value) && (isNested(column) || isJson(value));
  const close = button("btn ghost icon end", () => dialog.close(), icon("x"));
  close.ariaLabel = "Close";
  const dialog = h(
    "dialog",
    "value-detail",
    h("header", "row", h("h2", "clip", column.name), h("span", "type clip", column.type), close),
    ...(tree ? treeOrText(value) : [plain(column, value)]),
    value !== null && footer(column, value, tree ? "json" : "txt"),
  );
  dialog.ariaLabel = `Value of ${column.name}`;
  dialog.setAttribute("closedby", "any");
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  dialog.querySelector<HTMLElement>("[role=treeitem], pre")?.focus();
}

function treeOrText(json: string): HTMLElement[] {
  const views = { tree: new Tree(json).element, text: pagedText(json) };
  const labels = new Map([
    ["tree", "Tree"],
    ["text", "Text"],
  ] as const);
  const show = (name: keyof typeof views) => {
    tabs.select(name);
    fill(tabs.panel, views[name]);
  };
  const tabs = new Tabs(labels, show);
  show("tree");
  return [h("div", "outbar row", tabs.element), tabs.panel];
}

function plain(column: Column, value: Value): HTMLElement {
  if (value === null) return h("p", "", h("span", "null", "NULL"), " There is no value.");
  if (value === "") return h("p", "", h("code", "dim", '""'), " The text is empty.");
  if (!isTime(column)) return pagedText(value);
  const stored = column.time ? "In epoch milliseconds" : "As sent, in UTC";
  const fact = (name: string, text: string) => [h("dt", "meta", name), h("dd", "mono", text)];
  return h("dl", "", ...fact(`In ${zone.name}`, shown(column, value)), ...fact(stored, value));
}

export function pagedText(text: string): HTMLElement {
  const pages = parts(text, pageLength);
  const content = h("pre");
  Object.assign(content, { tabIndex: 0, role: "group", ariaLabel: "Text" });
  const progress = h("span", "meta");
  let length = 0;
  const showMore = () => {
    const page: string = pages.next().value;
    content.append(h("span", "", page));
    length += page.length;
    progress.textContent = `Showing the first ${count(length)}`;
    if (length < text.length) return;
    content.focus();
    more.remove();
  };
  const more = h("div", "row", button("btn small", showMore, "Show more"), progress);
  const element = h("div", "value-text", content, more);
  showMore();
  return element;
}

function footer(column: Column, value: string, extension: string): HTMLElement {
  const save = () => download(`${column.name}.${extension}`, new Blob([value]));
  return h(
    "footer",
    "row",
    !boundOf(column) && h("span", "meta", counted(value.length, "character")),
    button("btn end", () => copyText(value, "the value"), icon("copy"), "Copy"),
    button("btn", save, icon("download"), "Download"),
  );
}
