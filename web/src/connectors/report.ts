// These types mirror those of the package server/connectors, which says what their members mean.
import { signedBadge } from "../dom";
import type { IconName } from "../icons";

export interface Report {
  connectors: Connector[];
  noConnect?: string;
}

export interface Connector {
  name: string;
  kind: string;
  class: string;
  state: string;
  drop: string;
  details?: Details;
  unknown?: string;
}

export interface Details extends Status {
  tasks: (Status & { id: number })[];
  topics?: string[];
  sources?: string[];
}

export interface Status {
  state: string;
  worker: string;
  error?: string;
  cause?: string;
  trace?: string;
}

const looks: Record<string, [tone: string, sign?: IconName]> = {
  RUNNING: ["ok"],
  WARNING: ["warn", "triangle-alert"],
  FAILED: ["danger", "circle-x"],
  PAUSED: ["", "pause"],
  STOPPED: ["", "square"],
};

export function stateWord(state: string): string {
  return state.charAt(0) + state.slice(1).toLowerCase() || "Unknown";
}

export function stateBadge(state: string): HTMLElement {
  const [tone, sign] = looks[state] ?? ["", "circle-dashed"];
  return signedBadge(tone, sign, stateWord(state));
}

export function tasksRunning({ tasks }: Details): string {
  return `${tasks.filter((task) => task.state === "RUNNING").length} of ${tasks.length} running`;
}
