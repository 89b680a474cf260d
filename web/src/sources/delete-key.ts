import { messageOf, request } from "../api";
import { fill, h, icon } from "../dom";
import { explorer } from "../explore/explorer";
import { facts, section } from "../explore/parts";
import { notice } from "../notice";
import { confirm } from "../shell/confirm";
import { bypassNote } from "./insert-form";
import { RowFields, type Values, withMembers } from "./row-fields";
import { type Description, typedRoute } from "./source";

/** A form that writes a tombstone to a table, after asking. */
export function deleteKeyForm(source: Description, deleted: () => void): HTMLElement {
  const keys = withMembers(source.fields, 0).filter(([{ role }]) => role === "PRIMARY KEY");
  const fields = new RowFields(keys.flat());
  const outcome = Object.assign(h("div"), { ariaLive: "polite" });
  const submit = h("div", "form-line", h("button", "btn needs-link", icon("trash-2"), "Delete the key…"));
  const form = h("form", "", section("Key", [], bypassNote(source), fields.element, submit, outcome));

  async function remove(values: Values): Promise<void> {
    const lacking = keys.find(([{ name }]) => !Object.hasOwn(values, name));
    if (lacking) return fill(outcome, notice("warning", { title: `${lacking[0].name} needs a value` }));
    if (!(await confirm(question(source, values)))) return;
    fill(outcome, notice("info", { title: "Deleting…", icon: "loader-circle" }));
    try {
      await request("POST", typedRoute(source, "tombstones"), { values });
      const detail = `If ${source.name} had that key, it has it no longer.`;
      fill(outcome, notice("info", { title: "The tombstone is written", detail, icon: "circle-check" }));
      deleted();
    } catch (error) {
      fill(outcome, notice("error", { title: "The delete did not finish", detail: messageOf(error) }));
    }
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void remove(fields.read());
  });
  return form;
}

function question({ name, topic }: Description, values: Values) {
  const key = facts(
    ...Object.entries(values).map(([column, value]): [string, Node] => [column, h("code", "", value || '""')]),
  );
  const how =
    `This writes a tombstone to the topic ${topic} on ${explorer().connection}, through a stream that is ` +
    "created for it and dropped again. Every query that reads the table loses the row.";
  return { title: `Delete this key from ${name}?`, details: [key, how], action: "Delete the key" };
}
