// Creating and deleting topics, and setting their cleanup.
import { call, messageOf, request } from "../api";
import { explorer } from "../explore/explorer";
import type { Overview } from "../explore/overview";
import { counted, sizeText } from "../format";
import { announce } from "../shell/announce";
import { confirm } from "../shell/confirm";
import { recordsText } from "./foot";
import { clusterNote, FormDialog } from "./form";
import type { Cleanup, TopicState } from "./wire";

const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000, second: 1000, millisecond: 1 };

function unitOf(ms: number): [name: string, ms: number] {
  return Object.entries(units).find(([, size]) => ms % size === 0) as [string, number];
}

function spanText(ms: number): string {
  const [name, size] = unitOf(ms);
  return counted(ms / size, name);
}

export function cleanupText({ compacted, retentionMs, retentionBytes, cleanupHidden }: TopicState): string {
  if (cleanupHidden) return "no permission to see its retention";
  const kept = retentionMs ? `kept for ${spanText(retentionMs)}` : !compacted && !retentionBytes && "kept for ever";
  const size = retentionBytes && `limited to ${sizeText(retentionBytes)} a partition`;
  return [compacted && "compacted", kept, size].filter(Boolean).join(", ");
}

function followPolicy(form: FormDialog): void {
  const policy = form.field("policy").value;
  form.field("retention").disabled = form.field("unit").disabled = policy === "compact";
}

function cleanupIn(form: FormDialog): Cleanup {
  const policy = form.field("policy").value;
  const retentionMs =
    policy === "compact" ? 0 : Number(form.field("retention").value) * Number(form.field("unit").value);
  if (!Number.isSafeInteger(retentionMs)) throw new Error("That retention is too long. Leave it empty for no limit.");
  return { compacted: policy !== "delete", retentionMs };
}

/** Opens a topic or their list after a change, which the server's last overview does not have. */
async function goTo(...name: string[]): Promise<void> {
  const signal = AbortSignal.timeout(2000);
  await request("GET", `${explorer().route("overview")}?fresh`, undefined, { signal }).catch(() => {});
  location.assign(explorer().link("topics", ...name));
}

export function createTopic(): void {
  const form = new FormDialog("create-topic");
  form.open(
    () => followPolicy(form),
    async () => {
      const name = form.field("topic").value.trim();
      const [partitions, replicas] = [form.field("partitions").valueAsNumber, form.field("replicas").valueAsNumber];
      const topic = { name, partitions, replicas, ...cleanupIn(form) };
      const cluster = clusterNote(document.querySelector("[data-creates-locally]") !== null);
      const question = { title: `Create the topic ${name}?`, details: [cluster], action: "Create", harmless: true };
      if (cluster && !(await confirm(question))) return false;
      await request("POST", explorer().route("topics"), topic);
      await goTo(name);
      return true;
    },
  );
}

export function setCleanup(name: string, now: TopicState, saved: (state: TopicState) => void): void {
  const form = new FormDialog("set-cleanup");
  const [, unit] = unitOf(now.retentionMs);
  form.field("policy").value = now.compacted ? (now.retentionMs ? "compact,delete" : "compact") : "delete";
  form.field("retention").value = String(now.retentionMs / unit || "");
  form.field("unit").value = String(unit);
  form.open(
    () => followPolicy(form),
    async () => {
      const next = cleanupIn(form);
      const shorter = next.retentionMs > 0 && next.retentionMs < (now.retentionMs || Number.POSITIVE_INFINITY);
      const details = [
        shorter && `Records whose time is more than ${spanText(next.retentionMs)} ago will be deleted.`,
        next.compacted && !now.compacted && "Each record will be deleted once a newer one has its key.",
      ];
      const question = details.some(Boolean)
        ? { title: `Let ${name} delete records?`, action: "Save and delete" }
        : { title: `Change the cleanup of ${name}?`, action: "Save", harmless: true };
      if (now.retentionBytes) details.push(`Its limit of ${sizeText(now.retentionBytes)} a partition stays.`);
      details.push(clusterNote(!now.onCluster));
      if (details.some(Boolean) && !(await confirm({ ...question, details }))) return false;
      saved(await call("PUT", `${explorer().route("topics", name, "cleanup")}?id=${now.id}`, next));
      return true;
    },
  );
}

export async function deleteTopic(name: string, state: TopicState): Promise<void> {
  const dependants = await call<Overview>("GET", `${explorer().route("overview")}?fresh`).then(
    (overview) => dependantsOf(name, overview),
    (error) => [`What depends on it is not known. ${messageOf(error)}`],
  );
  const records = `${state.atMost ? "" : "its "}${recordsText(state)}`;
  const details = [
    `This deletes the topic and ${records} on ${explorer().connection}, for good.`,
    ...dependants,
    clusterNote(!state.onCluster),
  ];
  if (!(await confirm({ title: `Delete the topic ${name}?`, details, action: "Delete the topic" }))) return;
  try {
    await request("DELETE", `${explorer().route("topics", name)}?id=${state.id}`);
    await goTo();
  } catch (error) {
    announce("error", "The topic was not deleted", messageOf(error));
  }
}

function dependantsOf(topic: string, { sources, queries, connectors }: Overview): string[] {
  const on = sources.filter((source) => source.topic === topic);
  const isOn = (name?: string) => on.some((source) => source.name === name);
  const using = queries.filter(({ sink, inputs }) => isOn(sink) || inputs.some(({ source }) => isOn(source)));
  const lists: [string, string[]][] = [
    ["These stay, with no topic under them", on.map(({ kind, name }) => `${kind} ${name}`)],
    ["These queries fail until there is a topic of this name again", using.map(({ id }) => id)],
    ["These connectors may create it again", connectors.filter((c) => c.topics?.includes(topic)).map((c) => c.name)],
  ];
  const said = lists.filter(([, names]) => names.length > 0).map(([fate, names]) => `${fate}: ${names.join(", ")}.`);
  return said.length > 0 ? said : ["No stream, table or query uses it."];
}
