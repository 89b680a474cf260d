import { call } from "../api";
import { explorer } from "../explore/explorer";
import type { Query, Reading } from "../explore/overview";
import type { View } from "./views";

/** It mirrors overview.Detail. */
export interface Detail {
  hosts?: Record<string, number>;
  partitions?: Position[];
  errors?: { at: number; type: string; message: string }[];
}

export interface Position {
  topic: string;
  partition: number;
  next: string;
  end: string;
  lag: number;
}

export function findQuery({ overview }: Reading, id: string): Query | undefined {
  return overview?.queries.find((query) => query.id === id);
}

/** A view that is drawn again with each reading, once the query's detail has come. It keeps the last after a failure. */
export function detailView(
  id: string,
  element: HTMLElement,
  draw: (query: Query, detail: Detail, reading: Reading) => void,
): View {
  const path = `${explorer().route("overview", "query")}?${new URLSearchParams({ id })}`;
  let detail: Detail = {};
  let latest: Reading;
  async function update(reading: Reading): Promise<void> {
    latest = reading;
    const query = findQuery(reading, id);
    if (!query) return;
    if (!reading.error) detail = await call<Detail>("GET", path).catch(() => detail);
    if (latest === reading) draw(query, detail, reading);
  }
  return { element, update };
}
