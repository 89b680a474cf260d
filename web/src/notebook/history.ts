import { call, messageOf, request } from "../api";
import { h } from "../dom";
import { count, dateAndTime } from "../format";
import { confirm } from "../shell/confirm";
import { type Choice, type Listing, pick } from "../shell/picker";
import { toast } from "../toast";

/** See server/history. */
interface Entry {
  at: string;
  connection: string;
  sql: string;
  failed?: boolean;
  cut?: boolean;
}

const labelLength = 200;

/** Searches the statements that were run, and gives the chosen one to insert. */
export function pickFromHistory(connection: string, insert: (sql: string) => void): void {
  const choiceOf = (entry: Entry): Choice => ({
    label: entry.sql.slice(0, labelLength).replace(/\s+/g, " "),
    code: true,
    icon: entry.failed ? "circle-x" : "check",
    aside: h("span", "", remarks(entry, connection).join(" · ")),
    run() {
      insert(entry.sql);
      if (entry.cut) toast("The history keeps only the start of so long a statement.");
    },
  });
  pick({
    title: "History",
    placeholder: "Search the statements that were run",
    list: (query) => search(query, choiceOf),
  });
}

async function search(query: string, choiceOf: (entry: Entry) => Choice): Promise<Listing> {
  const path = `/history?${new URLSearchParams({ q: query })}`;
  const { entries, total } = await call<{ entries: Entry[] | null; total: number }>("GET", path);
  if (!entries)
    return { choices: [], note: query.trim() ? "No statement matches." : "Statements that you run are listed here." };
  const more = total > entries.length ? `The newest ${entries.length} of ${count(total)}. ` : "";
  return { choices: entries.map(choiceOf), note: `${more}Enter puts a statement in a new cell, and does not run it.` };
}

function remarks({ at, connection, failed }: Entry, current: string): string[] {
  const time = dateAndTime(Date.parse(at));
  return [failed && "Failed", connection !== current && connection, time].filter(
    (remark) => typeof remark === "string",
  );
}

export async function clearHistory(): Promise<void> {
  const details = ["This forgets every statement that was run in this workspace. Notebooks and data are kept."];
  if (!(await confirm({ title: "Clear the history?", details, action: "Clear history" }))) return;
  await request("DELETE", "/history").then(
    () => toast("The history is empty"),
    (error) => toast(messageOf(error)),
  );
}
