// What server/explain and server/live/explain.go send, and document.
import type { IconName } from "../icons";
import type { Failure } from "../live/messages";

export interface QueryPlan {
  steps: Step[];
  warnings?: string[];
  notes?: string[];
  executionPlan: string;
  topology: string;
  queryId?: string;
}

export const kinds = {
  source: ["Source", "log-in"],
  filter: ["Filter", "funnel"],
  repartition: ["Repartition", "shuffle"],
  join: ["Join", "merge"],
  aggregate: ["Aggregate", "sigma"],
  suppress: ["Suppress", "clock"],
  flatMap: ["Flat map", "split"],
  project: ["Project", "columns-3"],
  sink: ["Sink", "log-out"],
  result: ["Result", "table-2"],
} as const satisfies Record<string, [title: string, IconName]>;

export interface Step {
  kind: keyof typeof kinds;
  name?: string;
  inputs?: number[];
  columns: { name: string; type: string; role?: string; holds?: string }[];
  summary?: string[];
  caption?: string;
  facts?: { label: string; text?: string; sql?: string }[];
  relation?: string;
  topic?: string;
  internalTopics?: string[];
  state?: { stores: string[]; summary?: string[]; lookup?: boolean };
}

export interface CellPlan {
  queries: { statement: number; label: string }[];
  statement: number;
  plan?: QueryPlan;
  error?: Failure;
}

export interface Progress {
  since?: number;
  ended?: boolean;
  steps?: Record<string, Counts>;
  lags?: Record<string, number>;
}

export interface Counts {
  taken: number;
  emitted: number;
  held?: number;
  drops?: Record<string, number>;
}
