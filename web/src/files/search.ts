import { call } from "../api";
import { count, counted } from "../format";
import { type Choice, type Listing, matching, pick } from "../shell/picker";
import type { Library } from "./library";

/** What notebooks/search.go sends. */
interface Found {
  hits: Hit[];
  total: number;
  unread: number;
}

interface Hit {
  path: string;
  lines: { line: number; before: string; match: string; after: string }[];
  more: number;
}

/** Searches the notebooks' names and text. Until something is typed, it lists them all. */
export function searchFiles(library: Library): void {
  let searching: AbortController | undefined;

  async function list(query: string): Promise<Listing> {
    searching?.abort(); // So that the server stops reading for a phrase that has since grown.
    searching = new AbortController();
    const { signal } = searching;
    if (!query.trim())
      return matching(
        library.listing.notebooks.map((path) => notebookChoice(library, path)),
        "",
      );
    await library.open?.save();
    const found = await call<Found>("GET", library.route("/files/search", { q: query }), undefined, { signal });
    return { choices: found.hits.flatMap((hit) => choicesOf(library, hit)), note: summary(found) };
  }

  pick({ title: "Search notebooks", placeholder: "Search the names and text of all notebooks", list });
}

function notebookChoice(library: Library, path: string): Choice {
  return { label: path, icon: "file-text", run: () => library.visit(path) };
}

function choicesOf(library: Library, { path, lines, more }: Hit): Choice[] {
  const visit = (line?: number) => () => library.visit(path, line ? `#line-${line}` : "");
  const shown = more > 0 ? `first ${lines.length} of ` : "";
  const aside = lines.length > 0 && `${shown}${counted(lines.length + more, "line")}`;
  return [
    { ...notebookChoice(library, path), aside, run: visit(lines[0]?.line) },
    ...lines.map(
      ({ line, before, match, after }): Choice => ({
        label: before + match + after,
        found: [before.length, before.length + match.length],
        code: true,
        aside: `line ${line}`,
        run: visit(line),
      }),
    ),
  ];
}

function summary({ hits, total, unread }: Found): string {
  const notes = [
    total === 0 && "No notebook has this in its name or its text.",
    total > hits.length && `The first ${hits.length} of ${count(total)} notebooks. Type more to narrow them.`,
    unread > 0 && `The text of ${counted(unread, "notebook")} could not be read.`,
  ];
  return notes.filter(Boolean).join(" ");
}
