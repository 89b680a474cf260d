import { call, messageOf } from "../api";
import { button, icon } from "../dom";
import { explorer } from "../explore/explorer";
import { sendToNewNotebook } from "../explore/to-notebook";
import { cellsOf } from "../profile/cells";
import type { Profile } from "../profile/wire";
import { announce, withdraw } from "../shell/announce";
import { hideToast, toast } from "../toast";
import { pageOf } from "./describe";
import type { FlowNode } from "./lineage";

let sampling = false;

/** A stream is offered on a topic that has no stream or table. */
export function isOffered(node: FlowNode): boolean {
  return node.kind === "topic" && !node.of.sources && !explorer().filesReadOnly;
}

export function offer(topic: FlowNode): HTMLElement {
  const control = button("flow-offer row", () => sampling || declare(topic), icon("plus"), "Create stream");
  control.ariaLabel = `Create stream on ${topic.name}`;
  control.title = "Puts the statement into a new notebook, and runs nothing";
  return control;
}

/** A statement that would not read all of the sample needs a look first, so that leads to the topic's page. */
async function declare({ id, name }: FlowNode): Promise<void> {
  sampling = true;
  withdraw();
  toast(`Sampling ${name}…`);
  try {
    const profile = await call<Profile>("POST", explorer().route("topics", name, "profile"), {});
    const cells = cellsOf(profile);
    hideToast();
    if (cells && !profile.failures?.length) await sendToNewNotebook(profile.name, cells);
    else location.assign(pageOf(id));
  } catch (error) {
    hideToast();
    announce("error", `${name} cannot be sampled`, messageOf(error));
  }
  sampling = false;
}
