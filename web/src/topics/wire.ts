// These mirror package server/browse, which documents them.

export type Cut = number[];

export interface Cleanup {
  compacted: boolean;
  retentionMs: number;
}

export interface TopicState extends Cleanup {
  id: string;
  starts: Cut;
  ends: Cut;
  atMost?: boolean;
  retentionBytes?: number;
  cleanupHidden?: boolean;
  onCluster?: boolean;
  place?: "cluster" | "local";
}

export interface Claim {
  partition: number;
  member?: string;
  committed?: number;
  lag?: number;
}

export interface Group {
  name: string;
  state: string;
  members?: number;
  lag?: number;
  partitions: Claim[];
}

export interface Groups {
  groups: Group[];
  more?: number;
}

export interface Formats {
  source?: string;
  key?: string;
  window?: string;
  value?: string;
}

export interface Choices {
  declared: Formats[];
  guessed: Formats;
  doubt?: string;
}

export interface Place {
  partition: number;
  offset: number;
}

export interface Datum {
  format: string;
  text: string;
  partial?: boolean;
  size: number;
  window?: { start: string; end?: string };
  problem?: string;
}

export interface TopicRecord extends Place {
  time: string;
  key?: Datum;
  value?: Datum;
  headers?: { name: string; value?: Datum }[];
  moreHeaders?: number;
}

export interface Selection {
  id: string;
  formats: Formats;
  partition?: number;
  where: string;
}

export type Seek = { offset: number } | { times: number[]; exact: boolean };

export interface PageRequest {
  newer?: boolean;
  from?: Cut;
  until?: Cut;
  seek?: Seek;
  limit?: number;
}

export interface Progress {
  records?: TopicRecord[];
  from?: Cut;
  reached?: Cut;
  landed?: Place;
  scanned: number;
  left: number;
  skipped?: number;
  cause?: string;
  done?: boolean;
  error?: string;
}
