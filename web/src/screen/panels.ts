import type { Part, Update } from "../watch/messages";
import { Channel } from "./channel";
import { type Box, layOut } from "./layout";
import { Panel } from "./panel";
import { QueryPanel } from "./query-panel";

/** A screen's grid. A panel and its rows outlive any edit of the file that leaves its query alone. */
export class Panels {
  readonly element: HTMLElement;
  all: Panel[] = [];
  boxes: Box[] = [];
  channels = new Map<string | undefined, Channel>();

  constructor(element: HTMLElement) {
    this.element = element;
  }

  get queries(): QueryPanel[] {
    return this.all.filter((panel) => panel instanceof QueryPanel);
  }

  show(parts: Part[]): void {
    const spare = [...this.all];
    this.all = parts.map((part) => {
      const at = spare.findIndex((old) => identityOf(old.part) === identityOf(part));
      const panel = (at >= 0 && spare.splice(at, 1)[0]) || new (part.queries ? QueryPanel : Panel)(part);
      panel.show(part);
      return panel;
    });
    for (const panel of spare) panel.dispose();
    this.element.append(...this.all.map(({ element }) => element).filter(({ isConnected }) => !isConnected));

    const ids = this.queries.map(({ query }) => query.channel);
    this.channels = new Map(ids.map((id) => [id, this.channels.get(id) ?? new Channel()]));
    for (const panel of this.queries) panel.channel = this.channels.get(panel.query.channel) as Channel;
    this.place(layOut(parts));
  }

  place(boxes: Box[]): void {
    this.boxes = boxes;
    for (const [i, panel] of this.all.entries()) panel.place(boxes[i] as Box);
  }

  receive(update: Update, now: number): void {
    this.channels.get(update.channel)?.receive(update, now);
  }
}

/** It changes with a panel's text, and with the values of its parameters. */
function identityOf({ id, queries }: Part): string {
  return `${id} ${queries?.[0]?.channel}`;
}
