import { h } from "../dom";
import type { Placed } from "./overview";

const meanings = {
  cluster: "On the Kafka cluster, where others use it",
  local: "In this workspace only",
};

export function placeText({ place, hides }: Placed): string | undefined {
  return hides ? "local, hides the cluster’s" : place;
}

/** Says where a topic is, on a connection that has two places. */
export function placeMark(topic: Placed): HTMLElement | undefined {
  const { place } = topic;
  return place && Object.assign(h("span", `badge ${place}`, placeText(topic)), { title: meanings[place] });
}
