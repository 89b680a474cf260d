import { button, h, icon, setText } from "../dom";
import { count, counted } from "../format";
import type { IconName } from "../icons";
import type { Figures } from "./figures";
import { kinds, type Step } from "./plan";

/** A step in the graph, with its state hanging under it. */
export class Card {
  readonly step: Step;
  readonly element: HTMLButtonElement;
  readonly #foot = h("span", "clip");

  constructor(step: Step, chosen: () => void) {
    const { state } = step;
    const [title, sign] = kinds[step.kind];
    this.step = step;
    this.element = button(
      "step",
      chosen,
      box("", title, sign, step.summary, this.#foot),
      state &&
        box("store", "State store", "database", state.summary, h("span", "", counted(state.stores.length, "store"))),
    );
    this.element.ariaPressed = "false";
  }

  paint(figures: Figures): void {
    const losses = figures.losses(this.step) ?? [];
    setText(this.#foot, losses.join(" · ") || this.#remark(figures));
    this.#foot.title = this.#foot.textContent ?? "";
    this.#foot.classList.toggle("loss", losses.length > 0);
  }

  #remark(figures: Figures): string {
    const { kind, caption, internalTopics } = this.step;
    const lag = figures.lag(this.step);
    const topics =
      internalTopics && (internalTopics.length === 1 ? "Internal topic" : `${internalTopics.length} internal topics`);
    const manner = topics ?? (kind === "repartition" ? "No internal topic" : caption);
    return [manner, lag && `lag ${count(lag)}`].filter(Boolean).join(" · ");
  }
}

function box(classes: string, title: string, sign: IconName, lines: string[] = [], foot: Node): HTMLElement {
  const summary = h("span", "summary", ...lines.map((line) => h("span", lines.length > 1 ? "clip" : "", line)));
  summary.title = lines.join("\n");
  return h("span", `box ${classes}`, h("b", "row", icon(sign), title), summary, h("span", "row remark", foot));
}
