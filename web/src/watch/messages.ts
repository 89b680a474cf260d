// What the socket of a screen or a runbook carries. server/screen/messages.go and server/broadcast/updates.go explain it.
import type { Header, Notice, Param, SentRow } from "../live/messages";
import type { Attrs } from "../results/host";

export interface Wish {
  params: Record<string, string>;
  running?: Record<string, number>;
}

export interface Message {
  now: number;
  build?: string;
  screen?: Screen;
  gone?: string;
  updates?: Update[];
}

export interface Screen {
  title: string;
  params: Param[];
  parts: Part[];
  path?: string;
  version?: string;
  problems?: string[];
}

export interface Part {
  id: string;
  cell: number;
  attrs: Attrs;
  html?: string;
  sql?: string;
  queries?: Query[];
  omitted?: number;
}

export interface Query {
  channel?: string;
  error?: string;
  sources?: string[];
  pull?: boolean;
  refreshMs?: number;
}

export interface Update {
  channel: string;
  status?: Status;
  start?: Start;
  rows?: SharedRow[];
  oldest?: number;
  expireBefore?: number;
  evicted?: number;
  skipped?: number;
  lastAt?: number;
}

export interface Start {
  reading: string;
  header: Header;
  since: number;
}

export interface SharedRow extends SentRow {
  n: number;
  time?: number;
}

export interface Status {
  phase: "connecting" | "catching-up" | "live" | "ended" | "lost" | "failed";
  message?: string;
  missing?: string;
  lostAt?: number;
  retryAt?: number;
  answeredAt?: number;
  behind?: { cause: string; ms?: number };
  notices?: Notice[];
}
