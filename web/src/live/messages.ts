// The socket's messages. server/live/messages.go and result.go say what each member means and in what order they come.
import type { QueryPlan } from "../plan/plan";

export interface Param {
  name: string;
  type: "text" | "number" | "boolean";
  value: string;
  options?: string[];
}

export interface RunRequest {
  sql: string;
  above: string[];
  params: Param[];
  from: string;
  confirmed: boolean;
  restart?: { run: string; statement: number };
}

export type Answer = "yes" | "skip" | "no";

export type Message = { run: string; statement: number } & (
  | { type: "confirm"; question: string }
  | ({ type: "ask" } & Ask)
  | { type: "started" | "skipped"; kind: string; span: Span; uses?: string[] }
  | { type: "waiting" }
  | { type: "result"; result: Result; graph?: QueryPlan }
  | { type: "header"; header: Header }
  | { type: "rows"; batch: Batch }
  | { type: "notice"; notice: Notice }
  | { type: "ended"; ending: Ending }
  | { type: "error"; error: Failure }
  | { type: "catalog" }
  | { type: "live" | "done"; status: Status }
);

export type Ask = { ask: number } & ({ plan: Plan } | { repeat: Repeat } | { question: string });

export interface Plan {
  title: string;
  differences?: { what: string; now: string; wanted: string }[];
  steps: { does: string; sql: string }[];
  losses?: string[];
  notes?: string[];
}

export interface Repeat {
  repeated: number;
  targets: string[];
  new: number;
}

export type Status = "ok" | "failed" | "stopped" | "unconfirmed";

export interface Span {
  from: number;
  to: number;
}

export interface Header {
  sources?: string[];
  queryId?: string;
  columns: Column[];
  view: "list" | "feed" | "keyed" | "changes";
  whyNotKeyed?: string;
  from?: string;
  countsSince?: number;
  final?: boolean;
  sessionGap?: number;
  asTable?: string;
}

export interface Column {
  name: string;
  type: string;
  key?: boolean;
  hidden?: boolean;
  time?: boolean;
}

export interface Batch {
  rows: SentRow[];
  skipped?: number;
  merged?: number;
  /** Rows that a shared query no longer had. */
  evicted?: number;
  expireBefore?: number;
}

export type Value = string | null;

export interface Row {
  values: Value[];
  key?: string;
  deleted?: boolean;
  window?: number;
}

/** A row on its way to a store. The server's values are packed, and those that the page makes are a list. */
export interface SentRow extends Omit<Row, "values"> {
  values: string | Value[];
}

export interface Notice {
  kind: string;
  message: string;
  count?: number;
}

export interface Ending {
  reason: "complete" | "limit" | "stopped" | "cut";
  message?: string;
}

export interface Failure {
  message: string;
  hint?: string;
  span?: Span;
  tables?: ResultTable[];
}

export interface Result {
  message?: string;
  warnings?: string[];
  idle?: boolean;
  queryId?: string;
  tables?: ResultTable[];
}

export interface ResultTable {
  title?: string;
  columns?: string[];
  rows?: string[][];
  text?: string;
  runnable?: boolean;
  links?: { row: number; column: number; sql: string }[];
}
