// These types mirror those of the package server/reference, which says what their members mean.
import type { Signature } from "../editor/assist/server";

export interface Reference {
  functions: Entry[];
  stream: Stream;
  faults?: string[];
  /** Why the connection's own list is missing. */
  unread?: string;
}

export interface Entry {
  name: string;
  kind: "SCALAR" | "AGGREGATE" | "TABLE";
  category: string;
  own?: boolean;
  local?: boolean;
  doc?: string;
  signatures?: Signature[];
  facts?: { label: string; value: string }[];
  remarks?: { label: string; value: string }[];
  examples?: Example[];
}

export interface Example {
  sql: string;
  gives?: string[];
}

export interface Stream {
  name: string;
  exists: boolean;
  setup: string;
}
