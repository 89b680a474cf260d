import { call, messageOf, notebookPath, url } from "../api";
import { notebookPaths } from "../files";
import type { Attrs } from "../results/host";
import { type Choice, matching, pick } from "../shell/picker";
import { toast } from "../toast";

export interface NewCell {
  text: string;
  attrs?: Attrs;
}

/** Asks which notebook, adds the cells at its end and opens it there. Nothing is run. title is for a new notebook. */
export function sendToNotebook(title: string, cells: NewCell[]): void {
  const choices: Choice[] = [
    { label: "A new notebook", icon: "file-plus", aside: title, run: () => sendToNewNotebook(title, cells) },
    ...notebookPaths().map((path): Choice => ({ label: path, icon: "file-text", run: () => add({ path }, cells) })),
  ];
  pick({
    title: "Add to a notebook",
    placeholder: "Add to which notebook?",
    list: (query) => matching(choices, query),
  });
}

/** The same, with no question. */
export function sendToNewNotebook(title: string, cells: NewCell[]): Promise<void> {
  return add({ title }, cells);
}

async function add(where: { title: string } | { path: string }, cells: NewCell[]): Promise<void> {
  try {
    const body = { ...where, cells: cells.map((cell) => ({ kind: "sql", ...cell })) };
    const { path, line } = await call<{ path: string; line: number }>("POST", "/cells", body);
    location.assign(`${url(notebookPath(path))}#line-${line}`);
  } catch (error) {
    toast(`Nothing was added. ${messageOf(error)}`);
  }
}
