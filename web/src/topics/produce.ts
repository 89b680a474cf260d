import { call } from "../api";
import { explorer } from "../explore/explorer";
import { confirm } from "../shell/confirm";
import { clusterNote, FormDialog } from "./form";
import { readTime } from "./times";
import type { Formats, Place } from "./wire";

export interface Destination {
  topic: string;
  id: string;
  onCluster?: boolean;
  /** Those that the page shows. */
  formats: Formats;
  /** What a tombstone would delete its key from. */
  keyedIn: string[];
}

let lastFormats = "";
/** The page's first write to a real cluster is asked about, and the rest go to the same topic. */
let agreed = false;

/** Opens the dialog that writes a record. It follows the page's formats, but keeps a choice made in it until they change. */
export function produce({ topic, id, onCluster, formats, keyedIn }: Destination, written: (at: Place) => void): void {
  const form = new FormDialog("produce");
  const text = (name: string) => form.field(name).value;
  const checked = (name: string) => form.field(name).checked;
  const time = (name: string) => (text(name).trim() ? readTime(text(name)) : undefined);
  if (lastFormats !== JSON.stringify(formats)) {
    form.field("keyFormat").value = `${formats.key} ${formats.window ?? ""}`.trim().replace("MIXED", "STRING");
    form.field("valueFormat").value = `${formats.value}`.replace("MIXED", "JSON");
  }
  lastFormats = JSON.stringify(formats);

  const changed = () => {
    const [, windowing = "none"] = text("keyFormat").split(" ");
    for (const part of form.element.querySelectorAll<HTMLElement>("[data-windows]")) {
      part.hidden = !part.dataset.windows?.includes(windowing);
    }
    form.field("key").disabled = checked("emptyKey");
    form.field("value").disabled = form.field("valueFormat").disabled = checked("tombstone");
  };
  form.open(changed, async () => {
    const [keyFormat, windowing] = checked("emptyKey") ? ["STRING"] : text("keyFormat").split(" ");
    const start = windowing && time("start")?.toString();
    const draft = {
      formats: { source: formats.source, key: keyFormat, window: windowing, value: text("valueFormat") },
      key: checked("emptyKey") ? "" : text("key") || null,
      window: start ? { start, end: windowing === "SESSION" ? time("end")?.toString() : undefined } : undefined,
      value: checked("tombstone") ? null : text("value"),
      headers: readHeaders(text("headers")),
      partition: text("partition") ? form.field("partition").valueAsNumber : undefined,
      time: time("time"),
    };
    const deletes = draft.value === null && draft.key !== null && keyedIn.length > 0;
    const cluster = clusterNote(!onCluster);
    const details = [deletes && `A tombstone deletes the key ${draft.key} from ${keyedIn.join(", ")}.`, cluster];
    const question = deletes
      ? { title: "Delete this key?", details, action: "Write the tombstone" }
      : { title: `Write to the topic ${topic}?`, details, action: "Write", harmless: true };
    if ((deletes || (cluster && !agreed)) && !(await confirm(question))) return false;
    agreed = true;
    written(await call("POST", `${explorer().route("topics", topic, "records")}?id=${id}`, draft));
    return true;
  });
}

function readHeaders(text: string): { name: string; value: string }[] {
  const lines = text.split("\n").filter((line) => line.trim());
  return lines.map((line) => {
    const [, name, value = ""] = line.match(/^([^:]+): ?(.*)$/s) ?? [];
    if (!name) throw new Error(`The header "${line}" needs a name and a colon, as in trace-id: 42.`);
    return { name: name.trim(), value };
  });
}
