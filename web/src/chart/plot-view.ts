import { clamp } from "../clamp";
import { fill, h, setText } from "../dom";
import { Plot } from "./plot";
import { type Point, stateWords } from "./sample";
import { describe, type Scene, spellX, titleOf } from "./scene";
import { briefly, exactly } from "./spell";
import { hueOf } from "./theme";

const readoutGap = 12;

/** A plot in the page, with a cursor that reads its values by pointer or by keyboard. */
export class PlotView {
  readonly element = h("div", "chart-plot");
  readonly #image = h("div");
  readonly #plot = new Plot(this.#image);
  readonly #line = h("div", "chart-cursor");
  readonly #readout = h("div", "chart-readout");
  /** Speaks only after a key press, never because rows came. */
  readonly #spoken = h("div", "unseen");
  #scene?: Scene;
  /** The cursor is on a value, so it stays with its point while the plot moves. */
  #x?: number;

  constructor() {
    const { element } = this;
    element.tabIndex = 0;
    element.role = "application";
    element.ariaRoleDescription = "chart";
    this.#image.role = "img";
    this.#spoken.ariaLive = "polite";
    fill(element, this.#image, this.#line, this.#readout, this.#spoken);
    element.addEventListener("pointermove", (event) => this.#point(event));
    element.addEventListener("keydown", (event) => this.#step(event));
    for (const type of ["pointerleave", "blur"]) element.addEventListener(type, () => this.#moveTo(undefined));
  }

  show(scene: Scene): void {
    this.#scene = scene;
    this.#plot.draw(scene);
    this.element.ariaLabel = `${titleOf(scene.spec)}. Left and right arrows read its values.`;
    this.#image.ariaLabel = describe(scene);
    this.#moveTo(this.#index);
  }

  clear(): void {
    this.#plot.clear();
    this.#scene = undefined;
  }

  get #index(): number | undefined {
    const index = this.#x === undefined ? -1 : (this.#scene?.xs.indexOf(this.#x) ?? -1);
    return index < 0 ? undefined : index;
  }

  #point({ clientX }: PointerEvent): void {
    const pointer = clientX - this.element.getBoundingClientRect().left;
    const distances = this.#scene?.xs.map((_, index) => Math.abs(this.#plot.offsetOf(index) - pointer)) ?? [];
    this.#moveTo(distances.indexOf(distances.reduce((least, d) => Math.min(least, d), Number.POSITIVE_INFINITY)));
  }

  #step(event: KeyboardEvent): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const last = (this.#scene?.xs.length ?? 0) - 1;
    const stride = event.shiftKey ? 10 : 1;
    const at = this.#index;
    const by = (steps: number) => (at === undefined ? last : clamp(at + steps, 0, last));
    const to = { ArrowLeft: by(-stride), ArrowRight: by(stride), Home: 0, End: last }[event.key];
    if (to === undefined && (event.key !== "Escape" || at === undefined)) return;
    event.preventDefault();
    this.#moveTo(to);
    const parts = to === undefined ? [] : [...this.#readout.querySelectorAll("b, .clip, .dim")];
    setText(this.#spoken, parts.map((part) => part.textContent).join(" "));
  }

  #moveTo(index: number | undefined): void {
    const scene = this.#scene;
    this.#x = scene?.xs[index ?? -1];
    this.#line.hidden = this.#readout.hidden = this.#x === undefined;
    if (!scene || index === undefined || this.#x === undefined) return;
    const entries = scene.series.map(({ name, points }, i) => entry(name, points[index], scene.slots[i] as number));
    fill(this.#readout, h("b", "", spellX(scene, index)), ...entries);
    const offset = this.#plot.offsetOf(index);
    const before = offset - readoutGap - this.#readout.offsetWidth;
    this.#line.style.left = `${offset}px`;
    this.#readout.style.left = `${before > 0 ? before : offset + readoutGap}px`;
  }
}

export function entry(name: string, point: Point | undefined, slot: number, brief = false): HTMLElement | undefined {
  if (!point) return undefined;
  const swatch = h("span", "dot");
  swatch.style.color = `var(--${hueOf(slot)})`;
  const spelled = brief ? briefly(point.field, point.value) : exactly(point.value);
  const caveat = point.state && h("span", "dim", stateWords[point.state]);
  return h("div", "row", swatch, h("span", "clip", name), h("b", "end", spelled), caveat);
}
