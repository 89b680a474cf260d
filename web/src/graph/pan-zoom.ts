import { button, h, icon, setText } from "../dom";
import type { IconName } from "../icons";
import type { Point } from "./route";

const [smallest, largest] = [0.1, 2];
const step = 1.25;
/** A press that moves less than this many pixels is a click. */
const slack = 4;

/** A scrolling window on a sheet that can be dragged and scaled. The wheel scrolls it, and zooms it with Ctrl. */
export class PanZoom {
  readonly sheet = h("div", "graph-sheet");
  readonly #extent = h("div", "graph-extent", this.sheet);
  readonly element = h("div", "graph-window", this.#extent);
  readonly #percent = button("btn ghost small percent", () => this.zoom(1), "100%");
  readonly controls = [
    tool("minus", "Zoom out", () => this.zoom(this.#scale / step)),
    this.#percent,
    tool("plus", "Zoom in", () => this.zoom(this.#scale * step)),
    tool("scan", "Fit", () => this.fit()),
  ];
  #scale = 1;
  #size = { width: 0, height: 0 };

  constructor() {
    this.#percent.title = "Actual size";
    this.element.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    this.element.addEventListener("pointerdown", (event) => this.#drag(event));
    this.element.addEventListener("keydown", (event) => this.#key(event));
  }

  resize(width: number, height: number): void {
    this.#size = { width, height };
    this.#paint();
  }

  /** What is at the given point of the window stays there. */
  zoom(scale: number, at: Point = { x: this.element.clientWidth / 2, y: this.element.clientHeight / 2 }): void {
    const { scrollLeft, scrollTop } = this.element;
    const before = this.#scale;
    this.#scale = Math.min(Math.max(scale, smallest), largest);
    this.#paint();
    const growth = this.#scale / before;
    this.element.scrollTo((scrollLeft + at.x) * growth - at.x, (scrollTop + at.y) * growth - at.y);
  }

  /** Shows all of the sheet, or as much as can be. */
  fit(): void {
    this.#fit(Math.min(this.element.offsetWidth / this.#size.width, this.element.offsetHeight / this.#size.height));
  }

  /** Shows the sheet's whole width, unless its text would be too small to read. */
  fitWidth(): void {
    if (this.element.clientWidth > 0) this.#fit(Math.max(this.element.clientWidth / this.#size.width, 0.75));
  }

  #fit(scale: number): void {
    this.zoom(Math.min(Math.floor(scale * 100) / 100, 1));
    this.element.scrollTo(0, 0);
  }

  #paint(): void {
    this.sheet.style.scale = String(this.#scale);
    this.#extent.style.width = `${this.#size.width * this.#scale}px`;
    this.#extent.style.height = `${this.#size.height * this.#scale}px`;
    setText(this.#percent, `${Math.round(this.#scale * 100)}%`);
  }

  #wheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey) return; // A pinch on a touchpad comes with Ctrl.
    event.preventDefault();
    const { left, top } = this.element.getBoundingClientRect();
    const factor = Math.min(Math.max(Math.exp(-event.deltaY / 100), 1 / step), step);
    this.zoom(this.#scale * factor, { x: event.clientX - left, y: event.clientY - top });
  }

  #drag(down: PointerEvent): void {
    const { element } = this;
    const onScrollbar =
      down.target === element && (down.offsetX > element.clientWidth || down.offsetY > element.clientHeight);
    if (down.button !== 0 || down.pointerType === "touch" || onScrollbar) return;
    const { scrollLeft, scrollTop } = element;
    const ended = new AbortController();
    const move = (event: PointerEvent) => {
      const [dx, dy] = [event.clientX - down.clientX, event.clientY - down.clientY];
      // With the pointer captured, letting go does not click the node under it.
      if (Math.hypot(dx, dy) > slack) element.setPointerCapture(down.pointerId);
      if (element.hasPointerCapture(down.pointerId)) element.scrollTo(scrollLeft - dx, scrollTop - dy);
    };
    element.addEventListener("pointermove", move, ended);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => ended.abort(), ended);
  }

  #key(event: KeyboardEvent): void {
    const zoomIn = () => this.zoom(this.#scale * step);
    const actions = { "+": zoomIn, "=": zoomIn, "-": () => this.zoom(this.#scale / step), 0: () => this.fit() };
    const action = actions[event.key as keyof typeof actions];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }
}

export function tool(name: IconName, label: string, action: () => void): HTMLElement {
  const element = button("btn ghost icon small", action, icon(name));
  element.ariaLabel = element.title = label;
  return element;
}
