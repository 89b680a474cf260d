// What a cell and its results know of each other.
import type { Column, Span, Value } from "../live/messages";

export type Attrs = Record<string, string>;

/** A cell's fence attributes, in which a result keeps how it is shown. */
export interface Fence {
  attrs(): Attrs;
  /** An undefined or empty value removes the attribute. */
  setAttrs(changes: Record<string, string | undefined>): void;
}

/** An edit that mends a statement. */
export interface Fix {
  title: string;
  apply(): void;
}

/** What a result can ask of its cell. */
export interface ResultHost extends Fence {
  /** A name for the cell's downloads, with no extension. */
  fileStem(): string;
  /** Puts the caret at an offset. */
  reveal(at: number): void;
  /** Underlines the place of an error, or with null removes the underline. */
  underline(span: Span | null): void;
  /** Resolves to the editor's fix for the statement at a span, if it has one. */
  fixFor(span: Span): Promise<Fix | undefined>;
  /** Returns what replaces some text in the statement at a span, if that has it just once. */
  replacer?(statement: Span, from: string, to: string): (() => void) | undefined;
  /** Adds a KSQL cell under this one. It is run, or else opened for editing. */
  addBelow(sql: string, then: "run" | "edit"): void;
}

/** A table as it stands, for a download or an expect table. Values are as the server spelled them. */
export interface Snapshot {
  title?: string;
  /** Without hidden columns. The type is empty in the answer to a command. */
  columns: Column[];
  rows: Value[][];
  /** Says what is left out, if anything is: rows that were evicted, skipped or cut off. */
  incomplete?: string;
  /** The chart, if the result is shown as one. */
  picture?: Picture;
}

export type Picture = { kind: "image"; dataUrl: string; alt: string } | { kind: "number"; label: string; text: string };

/** What one statement gave. */
export interface Output {
  /** As the server's "started" message spells it: pull, push, show and so on. */
  kind: string;
  /** What happened, or the error. */
  message?: string;
  failed?: boolean;
  /** Preformatted parts, such as a plan. */
  texts: { title?: string; text: string }[];
  tables: Snapshot[];
}
