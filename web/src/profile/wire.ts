// These types mirror those of the package ksql/profile, which says what their members mean.

export interface Options {
  name: string;
  table: boolean;
  timestamp: string;
}

export interface Profile {
  /** Names the sample, so that it is used again. */
  sample: string;
  sampled: number;
  name: string;
  statement: string;
  table: boolean;
  select?: string;
  notes?: string[];
  times?: string[];
  keyed: boolean;
  problem?: string;
  /** It and the rest are missing if the statement could not be tried. */
  fields?: Field[];
  rows?: number;
  tombstones?: number;
  failures?: Failure[];
}

export interface Failure {
  partition: number;
  offset: string;
  cause: string;
}

export interface Field {
  name: string;
  depth: number;
  type: string;
  key?: boolean;
  note?: string;
  of: number;
  nulls: number;
  parts?: number;
  distinct: number;
  common?: { value: string; share: number }[];
  range?: [string, string];
}
