import { call, messageOf } from "../api";
import { h } from "../dom";
import { highlight } from "../editor/ksql-language";
import { askName } from "../files/ask-name";
import { notice } from "../notice";
import { hideToast, toast } from "../toast";
import type { Page } from "./page-commands";
import { SqlCell } from "./sql-cell";

/** What server/migrations sends. */
interface Draft {
  path: string;
  sql: string;
  known: number;
  clashes?: string[];
}

/** Shows the notebook's DDL, and saves it as the next migration under a name. */
export async function offerMigration({ cells, file, params, loaded, fileStem }: Page): Promise<void> {
  const notebook = {
    path: file.path,
    cells: cells.all.filter((cell) => cell instanceof SqlCell && !cell.manual).map((cell) => cell.data.text),
    params: params.current,
  };
  const send = (route: string, name: string) =>
    call<Draft>("POST", `${route}?workspace=${loaded.workspace}`, { ...notebook, name });
  try {
    const { path, sql, known, clashes } = await send("/migrations/draft", "NAME");
    const bound = notebook.params.length > 0 ? ", with the values that the parameters have now" : "";
    askName({
      title: "Save as the next migration",
      about:
        `This goes to ${path}${bound}, for “workbench migrate apply” to run. ` +
        `Each plain SELECT and INSERT … VALUES is left out${known ? ", as is what earlier migrations have" : ""}.`,
      preview: h(
        "div",
        "",
        Object.assign(h("pre", "", ...highlight(sql)), { tabIndex: 0 }),
        clashes && warningOf(clashes),
      ),
      label: "Name",
      value: fileStem,
      action: "Save",
      async submit(name) {
        const saved = await send("/migrations", name);
        return () => toast(`Saved ${saved.path}`);
      },
    });
  } catch (error) {
    toast(messageOf(error), { label: "Close", icon: "x", run: hideToast });
  }
}

function warningOf(clashes: string[]): HTMLElement {
  return notice("warning", {
    title: `This creates ${clashes.join(", ")} a second time`,
    detail: "That fails, or with IF NOT EXISTS changes nothing. Put a DROP before it, or use CREATE OR REPLACE.",
  });
}
