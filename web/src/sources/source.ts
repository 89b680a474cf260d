import { explorer } from "../explore/explorer";
import type { Placed } from "../explore/overview";
import { zone } from "../zone";

// These mirror package server/sources, which documents them.

export interface Description extends Placed {
  name: string;
  kind: "stream" | "table";
  topic: string;
  partitions: number;
  replicas: number;
  keyFormat: string;
  valueFormat: string;
  window?: string;
  timestamp?: string;
  timestampFormat?: string;
  statement: string;
  derived?: boolean;
  fields: (Field | Offered)[];
  sample: string;
  noPull?: string;
  noSummary?: string;
  noWrite?: string;
}

export interface Field {
  name: string;
  depth: number;
  type: string;
  role?: string;
  pseudo?: boolean;
}

/** A field that a query can name. */
export interface Offered extends Field {
  ref: string;
  inPull: boolean;
  inSummary: boolean;
  groups: boolean;
  operators: Operator[];
  aggregates: string[];
}

export interface Operator {
  name: string;
  /** -1 is for a list. */
  takes: number;
}

export const signs = { stream: "waves", table: "table-2" } as const;

export function offered({ fields }: Description): Offered[] {
  return fields.filter((field) => "ref" in field);
}

/** The route of an action that reads what the user has typed, times included. */
export function typedRoute({ name }: Description, action: string): string {
  return `${explorer().route("sources", name, action)}?zone=${encodeURIComponent(zone.name)}`;
}
