// The list holds only the start of each record, so copies and files come from the server.
import { messageOf, request, url } from "../api";
import { h } from "../dom";
import { counted } from "../format";
import type { MenuEntry } from "../menu";
import { toast } from "../toast";
import { copyText } from "../transfer";
import type { Pager } from "./pager";
import type { PageRequest, Selection } from "./wire";

const maxCopyBytes = 16e6;
const formats = { csv: "CSV", jsonl: "JSON Lines" };

function exportPath(topicRoute: string, selection: Selection & PageRequest, as: string): string {
  return `${topicRoute}/export?${new URLSearchParams({ as, selection: JSON.stringify(selection) })}`;
}

export async function copyRecords(topicRoute: string, { selection, records, low, high }: Pager) {
  if (records.length === 0) return;
  const size = records.reduce((sum, { key, value }) => sum + (key?.size ?? 0) + (value?.size ?? 0), 0);
  if (size > maxCopyBytes)
    return toast("These records are over 16 MB, which is too much to copy. Export them instead.");
  try {
    const reply = await request("GET", exportPath(topicRoute, { ...selection, from: high, until: low }, "jsonl"));
    await copyText(await reply.text(), `${counted(records.length, "record")} as JSON Lines`);
  } catch (error) {
    toast(`Nothing was copied. ${messageOf(error)}`);
  }
}

export function exportEntries(topicRoute: string, { selection, low, high }: Pager): MenuEntry[] {
  const entries = (which: string, range: PageRequest) =>
    Object.entries(formats).map(([as, name]) => {
      const href = url(exportPath(topicRoute, { ...selection, ...range }, as));
      return { label: `${which} as ${name}`, run: () => Object.assign(h("a"), { href, download: "" }).click() };
    });
  const all = selection.where ? "All that match" : "All records";
  return [...entries("Records shown", { from: high, until: low }), "separator", ...entries(all, { newer: true })];
}
