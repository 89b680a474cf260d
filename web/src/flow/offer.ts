import { explorer } from "../explore/explorer";
import { linkButton } from "../explore/links";
import { pageOf } from "./describe";
import type { FlowNode } from "./lineage";

/** A stream is offered on a topic that has no stream or table. */
export function isOffered(node: FlowNode): boolean {
  return node.kind === "topic" && !node.of.sources && !explorer().filesReadOnly;
}

/** It leads to the topic's page, whose profile writes the statement from a sample. */
export function offer(topic: FlowNode): HTMLElement {
  const link = linkButton(pageOf(topic.id), "plus", "Create stream", "flow-offer row");
  link.ariaLabel = `Create stream on ${topic.name}`;
  link.draggable = false;
  return link;
}
