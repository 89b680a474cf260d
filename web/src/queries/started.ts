import { call, connectionPage, connectionRoute } from "../api";
import { find, h, setText } from "../dom";
import type { State } from "../explore/overview";
import { poll } from "../poll";

const everyMs = 5000;

const stateWords: Partial<Record<State | "ended", string>> = { failed: "failing", ended: "no longer running" };

/** The sentence of a cell that has started a query, and a link to that query in the flow. */
export function startedQuery(connection: string, id: string, message: string): HTMLElement {
  const [, before = message, state] = message.match(/^(.* )(running)$/s) ?? [];
  const link = h("a", "flow-link", "Show in Flow");
  link.href = `${connectionPage(connection, "flow")}?${new URLSearchParams({ focus: `query:${id}` })}`;
  const sentence = h("span", "started-query", before, h("span", "", state), " ", link);
  sentence.dataset.query = id;
  return sentence;
}

/** Keeps those sentences true, since other cells and clients pause and end queries. It returns what checks them at once. */
export function followStartedQueries(root: HTMLElement, connection: string, signal: AbortSignal): () => void {
  let asked = 0;
  async function check(): Promise<void> {
    const turn = ++asked;
    const sentences = root.querySelectorAll<HTMLElement>(".started-query"); // The answer may not know of a later one.
    if (sentences.length === 0) return;
    const states = await call<Record<string, State>>("GET", connectionRoute(connection, "query-states"));
    if (turn !== asked) return;
    for (const sentence of sentences) show(sentence, states[sentence.dataset.query ?? ""] ?? "ended");
  }
  poll(check, everyMs, signal);
  return () => check().catch(() => {}); // The banner tells of a connection that is down.
}

function show(sentence: HTMLElement, state: State | "ended"): void {
  const word = find(sentence, "span");
  if (word.textContent) setText(word, stateWords[state] ?? state);
  word.className = state === "running" ? "" : "warn";
  find(sentence, "a").hidden = state === "ended";
}
