import { notebookPath, url } from "../api";
import { h, signedBadge } from "../dom";
import { highlight } from "../editor/ksql-language";
import { explorer } from "../explore/explorer";
import { anchor } from "../explore/parts";
import { count, roughly } from "../format";
import { type State, states } from "../screen/standing";
import type { Status } from "../watch/messages";
import { SectionTable } from "./table";

/** As in server/broadcast/list.go. */
export interface LiveQuery {
  queryId?: string;
  sql: string;
  refreshMs?: number;
  status: Status;
  started: number;
  viewers: Record<string, number>;
  rate?: number;
  rows: number;
}

const headings = ["Query", "State", "Shown on", "#Viewers", "#Rows/s", "#Rows held", "On the server"];

const stateOfPhase: Record<Status["phase"], State> = {
  connecting: "connecting",
  "catching-up": "catchingUp",
  live: "live",
  ended: "ended",
  lost: "reconnecting",
  failed: "failed",
};

function viewersOf({ viewers }: LiveQuery): number {
  return Object.values(viewers).reduce((sum, n) => sum + n, 0);
}

export class LiveQueryList extends SectionTable {
  constructor() {
    super(
      "Live queries",
      "Each is one query on the server, however many watch it",
      "Nobody is watching a screen.",
      headings,
    );
  }

  show(queries: LiveQuery[]): void {
    this.fill(
      queries.map((query) => [
        Object.assign(h("code", "clip", ...highlight(query.sql.replace(/\s+/g, " "))), { title: query.sql }),
        badgeOf(query.status),
        Object.keys(query.viewers).map((path) => anchor(url(notebookPath(path, "screens")), path)),
        count(viewersOf(query)),
        query.rate?.toLocaleString("en-US", { maximumFractionDigits: query.rate < 10 ? 1 : 0 }) ?? "…",
        count(query.rows),
        query.queryId
          ? anchor(explorer().link("queries", query.queryId), query.queryId)
          : query.refreshMs !== undefined && `Pulled every ${roughly(query.refreshMs)}`,
      ]),
    );
  }
}

function badgeOf({ phase, behind, message }: Status): HTMLElement {
  const { word, sign, tone } = states[behind && phase === "live" ? "behind" : stateOfPhase[phase]];
  const badge = signedBadge(tone, sign, word === "Live" ? "Running" : word);
  badge.title = message ?? behind?.cause ?? "";
  return badge;
}
