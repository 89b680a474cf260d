import { call, messageOf } from "../api";
import { h } from "../dom";
import { count } from "../format";
import { poll } from "../poll";
import { explorer } from "./explorer";
import type { FilteredList } from "./filtered-list";

// These mirror package server/overview, which documents them. A figure that is absent is not reported.

export interface Overview {
  at: number;
  /** False while some rate is missing only because it is too early to know it. */
  measured: boolean;
  topics: Topic[];
  sources: Source[];
  queries: Query[];
  connectors: Connector[];
  topicsError?: string;
  connectorsError?: string;
}

export interface Traffic {
  /** 0 for a source whose topic is gone. */
  partitions: number;
  records?: number;
  /** Some of the offsets that were counted may have no record. */
  atMost?: boolean;
  rate?: number;
  activeAt?: number;
  failed?: number;
}

/** Only the embedded engine over a cluster has two places. */
export interface Placed {
  place?: "cluster" | "local";
  /** A local topic has the name of one of the cluster's. */
  hides?: boolean;
}

export interface Topic extends Traffic, Placed {
  name: string;
  sources?: string[];
}

export interface Source extends Traffic, Placed {
  name: string;
  kind: "stream" | "table";
  topic: string;
  keyFormat: string;
  valueFormat: string;
  window?: "tumbling" | "hopping" | "session";
  columns: number;
  derived?: boolean;
  /** The topic that is listed under its topic's name is the other place's. */
  hidden?: boolean;
  readers?: string[];
  writers?: string[];
}

export type State = "running" | "paused" | "failed" | "unresponsive" | "waiting";

export interface Query {
  id: string;
  push?: boolean;
  sql: string;
  state: State;
  inputs: { source: string; rate?: number; lag?: number }[];
  sink?: string;
  since?: number;
  read?: number;
  written?: number;
  inRate?: number;
  outRate?: number;
  lag?: number;
  behindMs?: number;
  errorCount?: number;
  lastError?: string;
  waitsFor?: string;
}

export interface Connector {
  name: string;
  kind: "source" | "sink";
  class: string;
  state: State;
  status: string;
  topics?: string[];
}

/** The last overview that could be read, and why there is no newer one. Before the first reply it has neither. */
export interface Reading {
  overview?: Overview;
  error?: string;
}

const everyMs = 2000;
const listeners = new Set<(reading: Reading) => void>();
let reading: Reading | undefined;
let asked = 0;
let answered = 0;

/** Calls listener with each reading until signal aborts. All of a page's listeners share one poll. */
export function watchOverview(listener: (reading: Reading) => void, signal?: AbortSignal): void {
  listeners.add(listener);
  signal?.addEventListener("abort", () => listeners.delete(listener));
  if (reading) listener(reading);
  if (asked > 0) return;
  void refreshOverview();
  explorer().addEventListener("stale", refreshOverview);
  poll(async () => (listeners.size > 0 && answered === asked ? read("") : undefined), everyMs);
}

/** Reads at once, and not from what the server remembers. It is for after a change, and for Retry. */
export function refreshOverview(): Promise<void> {
  return read("?fresh");
}

async function read(search: string): Promise<void> {
  const turn = ++asked;
  const next = await call<Overview>("GET", explorer().route("overview") + search).then(
    (overview): Reading => ({ overview }),
    (error): Reading => ({ ...reading, error: messageOf(error) }),
  );
  if (turn < answered) return;
  answered = turn;
  reading = next;
  for (const listener of [...listeners]) listener(next);
}

/** Gives a list its part of a reading, or else the failure. */
export function showReading<Item>(list: FilteredList<Item>, reading: Reading, part: (all: Overview) => Item[]): void {
  if (reading.error) list.fail(reading.error, refreshOverview);
  else if (reading.overview) list.show(part(reading.overview), reading.overview.at);
}

export const notReported = "Not reported";

export function countText(n: number | undefined): string {
  return n === undefined ? notReported : count(n);
}

export function recordCount({ records, atMost }: Partial<Traffic> = {}): string {
  return `${atMost ? "≤ " : ""}${countText(records)}`;
}

export function perSecond(rate: number): string {
  if (rate > 0 && rate < 0.05) return "<0.1/s";
  return `${rate < 10 ? Number(rate.toFixed(1)) : count(rate)}/s`;
}

/** A rate is a dash while it is being measured, and when the reading is out of date. */
export function rateText(rate: number | undefined, { overview, error }: Reading): string {
  if (error || (rate === undefined && !overview?.measured)) return "–";
  return rate === undefined ? notReported : perSecond(rate);
}

export function figureCell(text: string): HTMLElement {
  return h("span", text === notReported ? "dim" : "", text);
}
