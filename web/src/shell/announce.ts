import { button, find } from "../dom";
import { notice } from "../notice";

let shown: HTMLElement | undefined;

/** Says how an action ended, in a banner that stays until it is dismissed or another takes its place. */
export function announce(level: "info" | "error", title: string, detail: string): void {
  withdraw();
  shown = notice(level, { title, detail, action: button("btn", withdraw, "Dismiss") });
  find(document, ".banners").append(shown);
}

export function withdraw(): void {
  shown?.remove();
}
