import { button, h, icon } from "../dom";
import type { Failure, Span } from "../live/messages";
import { notice } from "../notice";
import { resultTables } from "./command-result";
import type { ResultHost } from "./host";

/** A statement's error: what, where, what to try, and the editor's fix if it has one. */
export function failureView(failure: Failure, sql: string, statement: Span, cell: ResultHost): HTMLElement {
  const { message, hint, span, tables = [] } = failure;
  const at = (span ?? statement).from;
  const place = span ? position(sql, at) : at > 0 && `Statement at ${position(sql, at).toLowerCase()}`;
  const aside = place && button("place", () => cell.reveal(at), place);
  const error = notice("error", { title: message, aside, detail: hint && `Hint: ${hint}` });
  void offerFix(error, statement, cell);
  return h("div", "stack", error, ...resultTables(tables, cell));
}

async function offerFix(error: HTMLElement, statement: Span, cell: ResultHost): Promise<void> {
  const fix = await cell.fixFor(statement);
  if (!fix) return;
  const apply = async () => {
    const current = await cell.fixFor(statement); // The text may have been edited since.
    cell.reveal(statement.from);
    current?.apply();
    offer.remove();
  };
  const control = button("btn", apply, icon("wrench"), "Fix", h("kbd", "", "Ctrl ."));
  control.title = fix.title;
  control.ariaLabel = `Fix: ${fix.title}`;
  const offer = h("div", "row", control);
  error.append(offer);
}

function position(text: string, offset: number): string {
  const lines = text.slice(0, offset).split("\n");
  return `Line ${lines.length}, column ${[...(lines.at(-1) ?? "")].length + 1}`;
}
