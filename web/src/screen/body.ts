import type { Content } from "./content";

/** The room that a body has, in pixels. em is the size of the screen's smallest text. */
export interface Room {
  width: number;
  height: number;
  em: number;
}

/** One way to draw a panel's content. */
export interface Body {
  readonly element: HTMLElement;
  /** Returns sentences for the panel's foot. It is called only with something to draw. */
  draw(content: Content, room: Room, now: number): string[];
  dispose?(): void;
}
