// What the server says of a query's funnel. server/funnel says what each member means.
import { call, connectionRoute } from "../api";

/** The query to look into. Its sources are for a server that has forgotten it. */
export interface Subject {
  connection: string;
  query: string;
  sources?: string[];
}

export type Sentence = { text?: string; code?: string; query?: string; time?: number; span?: number }[];

export interface Report {
  at: number;
  since?: number;
  lastRead?: number;
  ended?: boolean;
  verdict: Verdict;
  stages: Stage[];
  notes?: Sentence[];
  timeline?: Windows;
  reported?: { label: string; value?: Sentence }[];
}

export interface Verdict {
  cause: string;
  sentence: Sentence;
  title?: Sentence;
  stage?: string;
  urgent?: boolean;
  fromBeginning?: boolean;
  fix?: { from: string; to: string };
}

export interface Stage {
  id: string;
  label: string;
  count?: number;
  samples?: Sample[];
}

export interface Sample {
  topic?: string;
  partition: number;
  offset: string;
  time: number;
  text?: string;
  cause?: Sentence;
}

export interface Windows {
  open: [TimeWindow, ...TimeWindow[]];
  closed?: TimeWindow[];
  sessions?: boolean;
  streamTime: number;
}

export interface TimeWindow {
  start: number;
  end: number;
  closesAt: number;
  taken: number;
  emitted: number;
}

export interface Log {
  entries: { message: string; count: number; at: number }[];
  more?: boolean;
}

export function readReport({ connection, query, sources = [] }: Subject): Promise<Report> {
  const search = new URLSearchParams([["query", query], ...sources.map((source) => ["source", source])]);
  return call("GET", `${connectionRoute(connection, "funnel")}?${search}`);
}

export function readLog({ connection, query }: Subject): Promise<Log> {
  return call("GET", `${connectionRoute(connection, "funnel", "log")}?${new URLSearchParams({ query })}`);
}
