import { request } from "../api";
import { type Child, h } from "../dom";
import { highlight } from "../editor/ksql-language";
import { counted } from "../format";
import { isNumeric } from "../grid/columns";
import type { Column, Value } from "../live/messages";
import { slug, unique } from "../notebook/places";
import type { Output, Picture, Snapshot } from "../results/host";
import type { Report, ReportCell } from "./report";

/** Whatever the file holds, it can neither run a script nor fetch anything. */
const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/** One file with everything in it. It is built as elements, so that text stays text. */
export async function htmlReport({ title, provenance, cells }: Report): Promise<Blob> {
  const styles = await (await request("GET", "/static/report.css")).text();
  const main = h("main", "", ...cells.map((cell) => cell.prose ?? sqlCell(cell)), h("footer", "meta", provenance));
  for (const toggle of main.querySelectorAll(".fold")) toggle.remove();
  for (const folded of main.querySelectorAll<HTMLElement>("[hidden]")) folded.hidden = false;
  if (!main.querySelector("h1")) main.prepend(h("div", "prose", h("h1", "", title)));
  nameHeadings(main);
  await Promise.all([...main.querySelectorAll<HTMLImageElement>(".prose img")].map(embed));
  const head = [
    '<meta charset="utf-8">',
    '<meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${policy}">`,
    h("title", "", title).outerHTML,
    `<style>${styles}</style>`,
  ];
  const page = [
    '<!DOCTYPE html>\n<html lang="en">\n<head>\n',
    head.join("\n"),
    "\n</head>\n<body>",
    main.outerHTML,
    "</body>\n</html>\n",
  ];
  return new Blob(page, { type: "text/html" });
}

/** Gives the prose's own links somewhere to lead. */
function nameHeadings(main: HTMLElement): void {
  const taken = new Set<string>();
  for (const heading of main.querySelectorAll(".prose > :is(h1, h2, h3, h4, h5, h6)")) {
    heading.id = unique(slug(heading.textContent ?? ""), taken);
    taken.add(heading.id);
  }
}

/** An image that the page could not show gives way to its description. */
async function embed(image: HTMLImageElement): Promise<void> {
  if (image.src.startsWith("data:")) return;
  const reply = image.src.startsWith(`${location.origin}/`) ? await fetch(image.src) : undefined;
  if (!reply?.ok) return image.replaceWith(image.alt);
  const reader = new FileReader();
  reader.readAsDataURL(await reply.blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  image.src = String(reader.result);
}

function sqlCell({ text, attrs, outputs, caveat }: ReportCell): HTMLElement {
  const name = attrs?.title && h("header", "", attrs.title);
  const cell = h("section", "cell", name, h("pre", "code", ...highlight(text)), caveat && h("p", "warn", caveat));
  for (const part of outputs.flatMap(output)) if (part) cell.append(part);
  if (attrs?.id) cell.id = attrs.id;
  return cell;
}

function output({ message, failed, texts, tables }: Output): Child[] {
  return [
    message && h("p", failed ? "danger" : "", failed && h("b", "", "Failed: "), message),
    ...tables.flatMap(result),
    ...texts.flatMap(({ title, text }) => [title && h("p", "", h("b", "", title)), h("pre", "", text)]),
  ];
}

function result(snapshot: Snapshot): Child[] {
  const { title, rows, picture, incomplete } = snapshot;
  const size = counted(rows.length, "row");
  return [
    title && h("p", "", h("b", "", title)),
    picture && chart(picture),
    picture ? h("details", "", h("summary", "meta", size), table(snapshot)) : table(snapshot),
    !picture && h("p", "meta", size),
    incomplete && h("p", "warn", incomplete),
  ];
}

function chart(picture: Picture): HTMLElement {
  if (picture.kind === "number")
    return h("figure", "", h("div", "meta", picture.label), h("div", "stat", picture.text));
  return h("figure", "", Object.assign(h("img"), { src: picture.dataUrl, alt: picture.alt }));
}

function table({ columns, rows }: Snapshot): HTMLElement {
  const align = (column?: Column) => (column && isNumeric(column) ? "r" : "");
  const head = columns.map((column) =>
    h("th", align(column), column.name, column.type && h("span", "type", column.type)),
  );
  const body = h("tbody");
  for (const row of rows)
    body.append(h("tr", "", ...row.map((value, i) => h("td", align(columns[i]), shown(value, columns[i])))));
  const scroller = h("div", "rows", h("table", "", h("thead", "", h("tr", "", ...head)), body));
  scroller.tabIndex = 0;
  return scroller;
}

function shown(value: Value, column?: Column): Child {
  if (value === null) return h("span", "null", "NULL");
  return value === "" && column?.type ? h("span", "dim", '""') : value;
}
