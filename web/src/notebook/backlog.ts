import { call, connectionRoute } from "../api";
import type { Reads } from "./description";

const freshMs = 10_000;
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const recent = new Map<string, Promise<string>>();

/** Resolves to a size such as "about 1.2M records", or to nothing if it is small or the server does not tell. */
export function backlogOf(connection: string, { sources = [], topic }: Reads): Promise<string> {
  const query = String(new URLSearchParams(topic ? [["topic", topic]] : sources.map((name) => ["source", name])));
  let size = recent.get(query);
  if (!size) {
    size = query ? measure(connection, query) : Promise.resolve("");
    recent.set(query, size);
    setTimeout(() => recent.delete(query), freshMs);
  }
  return size;
}

async function measure(connection: string, query: string): Promise<string> {
  const path = `${connectionRoute(connection, "backlog")}?${query}`;
  const { records } = await call<{ records?: number }>("GET", path).catch(() => ({ records: undefined }));
  return records ? `about ${compact.format(records)} records` : "";
}
