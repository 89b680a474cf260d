import { call, connectionRoute } from "../api";
import type { Param } from "../live/messages";
import type { CellPlan, Progress, QueryPlan } from "./plan";

/**
 * What to draw. `query` alone is the plan of a running query. `sql` is a cell's text, which is explained and not run;
 * with `query` too, the counts are those of the query that it started.
 */
export interface Subject {
  connection: string;
  query?: string;
  sql?: string;
  /** Which statement of the text. Without it the user chooses among its queries. */
  statement?: number;
  above?: string[];
  params?: Param[];
  from?: string;
  /** The answer to an EXPLAIN, which needs no asking again. */
  plan?: QueryPlan;
}

export function baseOf({ connection }: Subject): string {
  return connectionRoute(connection);
}

/** It has neither a plan nor an error if the query has ended. */
export async function fetchPlan(subject: Subject, chosen: number): Promise<Partial<CellPlan>> {
  const { query = "", sql, statement = chosen, above, params, from, plan } = subject;
  const path = `${baseOf(subject)}/plan`;
  if (plan) return { plan };
  if (sql !== undefined) return call("POST", path, { sql, statement, above, params, from });
  return { plan: (await call<QueryPlan | null>("GET", `${path}?${new URLSearchParams({ query })}`)) ?? undefined };
}

/** Resolves to null if the query has ended. */
export function fetchProgress(subject: Subject, query: string): Promise<Progress | null> {
  return call("GET", `${baseOf(subject)}/plan/progress?${new URLSearchParams({ query })}`);
}
