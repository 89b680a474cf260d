import { messageOf, request, url } from "../api";
import { find, onActions } from "../dom";
import { explorer } from "../explore/explorer";
import { announce } from "../shell/announce";
import { confirm } from "../shell/confirm";
import type { Health } from "../shell/health";
import { Tests } from "./verdicts";

/** A connection's own page, which tests its servers as it opens and when its health changes. */
export class StatusPage extends HTMLElement {
  connectedCallback(): void {
    onActions(this, { remove });
    const button = this.querySelector<HTMLElement>("[data-action=test]");
    if (!button) return;
    const tests = new Tests(button);
    const slots = [...this.querySelectorAll<HTMLElement>("[data-part]")].map((row) => ({
      part: row.dataset.part ?? "",
      element: find(row, ".verdicts"),
    }));
    const start = (signal: AbortSignal) => request("GET", explorer().route("verdicts"), undefined, { signal });
    const test = () => tests.cancel() || tests.run(slots, start).catch(() => {}); // The slots say why.
    button.addEventListener("click", test);
    test();
    onHealthChange(() => tests.running || test());
  }
}

/** The first verdict is no change, and neither is a workbench that cannot give one. */
function onHealthChange(action: () => void): void {
  const health = find<Health>(document, "ksql-health");
  let last = health.status.state;
  health.addEventListener("change", () => {
    const { state } = health.status;
    if (state === "connecting" || state === "offline") return;
    if (last !== "connecting" && state !== last) action();
    last = state;
  });
}

async function remove(): Promise<void> {
  const details = [
    "The workbench forgets its addresses and passwords, and ends the queries that are open on it.",
    "Nothing changes on the cluster. Notebooks are kept, and so is what the embedded engine has derived.",
  ];
  if (!(await confirm({ title: `Remove ${explorer().connection}?`, details, action: "Remove" }))) return;
  try {
    await request("DELETE", explorer().route());
    location.assign(url("/"));
  } catch (error) {
    announce("error", "The connection could not be removed", messageOf(error));
  }
}
