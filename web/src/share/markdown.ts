import { fileRoute, request } from "../api";
import { toMarkdown } from "../grid/markdown";
import type { CellData } from "../notebook/document";
import type { Output, Snapshot } from "../results/host";
import type { Report, ReportCell } from "./report";

/** An expect table must stay right under its cell, so results go after it. */
const expectTable = /^<!--+\s*expect[^>]*>\s*(?:\n.*\|.*)+/i;

/**
 * The notebook's own file, with each cell's results under it. The server writes the file with a
 * stand-in for each result, since results may be far larger than a notebook can be.
 */
export async function markdownReport({ path, provenance, cells }: Report): Promise<Blob> {
  const mark = `result${crypto.getRandomValues(new Uint32Array(2)).join("x")}x`;
  const results: string[] = [];
  const standIn = (text: string) => `${mark}${results.push(text) - 1}`;
  const written = withResults(cells, standIn, `*${plain(provenance)}*`);

  const reply = await request("POST", fileRoute("markdown", path), { cells: written });
  const file = await reply.text();
  const newline = file.match(/\r\n?|\n/)?.[0] ?? "\n";
  const pieces = file.split(new RegExp(`${mark}(\\d+)`));
  const filled = pieces.map((piece, i) => (i % 2 ? `${results[Number(piece)]}`.replaceAll("\n", newline) : piece));
  return new Blob(filled, { type: "text/markdown" });
}

/** Joins each result to the prose that follows its cell, or else makes prose of it. */
function withResults(cells: ReportCell[], standIn: (text: string) => string, closing: string): CellData[] {
  const written: CellData[] = [];
  let pending = "";
  const addProse = (text: string, origin = "") => written.push({ kind: "markdown", text, attrs: {}, origin });
  for (const { kind, text, attrs, origin, outputs, caveat } of cells) {
    if (kind === "markdown") {
      const expected = text.match(expectTable)?.[0] ?? "";
      addProse(pending ? paragraphs(expected, pending, text.slice(expected.length).replace(/^\n+/, "")) : text, origin);
      pending = "";
      continue;
    }
    if (pending) addProse(pending);
    written.push({ kind, text, attrs, origin });
    pending = outputs.length > 0 ? standIn(paragraphs(caveat && `*${caveat}*`, ...outputs.map(spelled))) : "";
  }
  const last = written.at(-1);
  if (last?.kind === "markdown") last.text = paragraphs(last.text, standIn(closing));
  else addProse(paragraphs(pending, standIn(closing)));
  return written;
}

function spelled({ message, failed, texts, tables }: Output): string {
  const said = message && `> ${failed ? "**Failed:** " : ""}${plain(message)}`;
  return paragraphs(
    said,
    ...tables.map(table),
    ...texts.map(({ title, text }) => paragraphs(heading(title), fenced(text))),
  );
}

function table({ title, columns, rows, incomplete }: Snapshot): string {
  const remark = incomplete ?? (rows.length === 0 ? "No rows." : undefined);
  return paragraphs(heading(title), toMarkdown(columns, rows).trimEnd(), remark && `*${plain(remark)}*`);
}

function heading(title?: string): string | undefined {
  return title && `**${plain(title)}**`;
}

function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** One line in which nothing is markup. */
function plain(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*_[\]<>|~&#$]/g, "\\$&");
}

function paragraphs(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
