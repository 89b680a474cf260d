import type { Locator, Page } from "@playwright/test";
import { expect, promptly } from "./fixtures";
import type { Workbench } from "./workbench";

export interface Draft {
  key?: string;
  value?: string;
  time?: number;
  partition?: number;
  headers?: { name: string; value: string }[];
  /** The formats that key and value are typed in. */
  as?: [key: string, value: string];
}

async function post(workbench: Workbench, route: string, body: string): Promise<void> {
  const headers = { Authorization: `Bearer ${workbench.token}`, "Content-Type": "application/json" };
  const response = await fetch(workbench.url(route), { method: "POST", headers, body });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
}

export function createTopic(workbench: Workbench, name: string, partitions = 1): Promise<void> {
  return post(workbench, "/connections/embedded/topics", JSON.stringify({ name, partitions, replicas: 1 }));
}

export async function produce(workbench: Workbench, topic: string, ...drafts: Draft[]): Promise<void> {
  for (const { as: [key, value] = ["STRING", "STRING"], ...draft } of drafts) {
    const body = JSON.stringify({ ...draft, formats: { key, value } });
    await post(workbench, `/connections/embedded/topics/${topic}/records`, body);
  }
}

/** In the topic NUMBERS, a record's n is its offset. */
export const createNumbers = `
  CREATE STREAM spans (low INT, high INT) WITH (KAFKA_TOPIC='spans', VALUE_FORMAT='JSON', PARTITIONS=1);
  CREATE STREAM numbers AS SELECT EXPLODE(GENERATE_SERIES(low, high)) AS n FROM spans;`;

export async function addNumbers(workbench: Workbench, low: number, high: number): Promise<void> {
  await workbench.execute(`INSERT INTO spans VALUES (${low}, ${high});`);
  await post(workbench, "/query", JSON.stringify({ ksql: "SELECT n FROM numbers LIMIT 1;" })); // It waits for the query.
}

export async function openTopic(page: Page, workbench: Workbench, name: string): Promise<void> {
  await page.goto(workbench.printed.href);
  await page.goto(workbench.url(`/connections/embedded/topics/${name}`));
}

const columns = ["Partition", "Offset", "Time", "Key", "Value", "Headers"] as const;

export function column(page: Page, name: (typeof columns)[number]): Locator {
  return page.locator(`.record-grid td:nth-child(${columns.indexOf(name) + 1})`);
}

export function expectOffsets(page: Page, newest: number, oldest: number): Promise<void> {
  const offsets = Array.from({ length: newest - oldest + 1 }, (_, i) => String(newest - i));
  return expect.poll(() => column(page, "Offset").allTextContents(), promptly).toEqual(offsets);
}
