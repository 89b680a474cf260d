import { find, onActions, setText } from "../dom";
import { InlineRun } from "../explore/inline-run";

/** The records as PRINT gives them, for a connection that reaches only ksqlDB. It returns what turns the tail on and off. */
export function showPrinted(root: HTMLElement, topic: string): () => void {
  const run = new InlineRun(topic);
  const [tail, stop] = [find(root, "[data-action=tail]"), find(root, "[data-action=stop]")];
  let tailing = false;
  const print = (clauses: string) => {
    const sql = `PRINT '${topic}'${clauses};`; // A topic's name has nothing to escape.
    tailing = !clauses;
    setText(find(root, ".topic-tools > code"), sql);
    void run.run(sql, { from: tailing ? "latest" : "earliest" });
  };
  const printFirst = () => print(" FROM BEGINNING LIMIT 100");
  run.addEventListener("state", () => {
    tail.ariaPressed = String(tailing && run.active);
    stop.ariaDisabled = run.active ? null : "true";
  });
  onActions(root, { printFirst, printAll: () => print(" FROM BEGINNING"), stop: () => run.stop() });
  root.append(run.element);
  printFirst();
  return () => (tailing && run.active ? run.stop() : print(""));
}
