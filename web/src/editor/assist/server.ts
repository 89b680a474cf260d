import type { EditorState } from "@codemirror/state";
import { call, connectionRoute } from "../../api";
import type { Span } from "../../live/messages";
import type { EditorContext } from "../context";

// These types mirror those of the package ksql/assist, which says what their members mean.

export type Kind =
  | "keyword"
  | "stream"
  | "table"
  | "alias"
  | "column"
  | "key"
  | "field"
  | "function"
  | "type"
  | "topic"
  | "property"
  | "value"
  | "variable"
  | "query"
  | "connector";

export interface Option {
  kind: Kind;
  label: string;
  insert: string;
  origin?: string;
  type?: string;
  hasHelp?: boolean;
}

export interface Signature {
  name: string;
  params?: { name: string; type: string; optional?: boolean; variadic?: boolean; current?: boolean }[];
  returns?: string;
}

export interface Help extends Span {
  title?: string;
  signatures?: Signature[];
  doc?: string;
  facts?: { label: string; value: string }[];
  members?: { name: string; type: string; key?: boolean }[];
  more?: number;
  example?: string;
  function?: string;
}

interface Answers {
  complete: Span & { options: Option[] };
  "help/option": Help;
  "help/name": Help;
  "help/call": Help;
}

/** Asks about a place in a cell. A failure is no answer: the page has its own way to say that the workbench is down. */
export function ask<Question extends keyof Answers>(
  context: EditorContext,
  question: Question,
  state: EditorState,
  at: number,
  option?: Option,
): Promise<Answers[Question] | null> {
  const body = { text: state.doc.toString(), above: context.above(), params: context.params(), at, option };
  const path = `${connectionRoute(context.connection)}/${question}`;
  return call<Answers[Question] | null>("POST", path, body).catch(() => null);
}
