import { button, h, icon, setText } from "../dom";
import type { Edits } from "./edits";
import { attrsOf, type Box, columns, moved, nudged, resized, rowsOf } from "./layout";
import type { Panel } from "./panel";
import type { Panels } from "./panels";
import { setUpPanel } from "./settings-dialog";

const arrows: Record<string, [across: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Lets the user move, resize and set up panels, by pointer or by keyboard. */
export class Arranger {
  active = false;
  /** While a panel is held, the grid is the user's and the file must wait. */
  dragging = false;
  readonly #panels: Panels;
  readonly #edits: Edits;
  readonly #spoken = h("div", "unseen");
  readonly #covers = new WeakMap<Panel, HTMLElement>();

  constructor(panels: Panels, edits: Edits) {
    this.#panels = panels;
    this.#edits = edits;
    this.#spoken.role = "status";
    panels.element.after(this.#spoken);
  }

  toggle(): void {
    this.active = !this.active;
    this.refresh();
    if (this.active) this.#panels.element.querySelector<HTMLElement>(".mover")?.focus();
  }

  refresh(): void {
    for (const panel of this.#panels.all) {
      const cover = this.#covers.get(panel) ?? panel.element.appendChild(this.#cover(panel));
      this.#covers.set(panel, cover);
      cover.hidden = !this.active;
      for (const [i, verb] of ["Move", "Set up"].entries())
        (cover.children[i] as Element).ariaLabel = `${verb} ${panel.title}`;
    }
  }

  #cover(panel: Panel): HTMLElement {
    const setUp = () => setUpPanel(panel, (change) => this.#edits.make([change]));
    const [mover, grip] = [h("button", "mover"), h("span", "grip")];
    mover.setAttribute("aria-describedby", "arrange-help");
    mover.addEventListener("click", ({ detail }) => detail === 0 && setUp()); // A key, and not the end of a drag.
    mover.addEventListener("keydown", (event) => this.#step(panel, event));
    mover.addEventListener("pointerdown", (event) => this.#drag(panel, event, shift));
    grip.addEventListener("pointerdown", (event) => this.#drag(panel, event, stretch));
    return h("div", "cover", mover, button("btn icon", setUp, icon("settings-2")), grip);
  }

  #step(panel: Panel, event: KeyboardEvent): void {
    const arrow = arrows[event.key];
    if (!arrow || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { boxes, all } = this.#panels;
    this.#save(panel, boxes, (event.shiftKey ? stretch : nudged)(boxes, all.indexOf(panel), ...arrow));
    panel.element.scrollIntoView({ block: "nearest" });
  }

  #drag(panel: Panel, down: PointerEvent, change: typeof shift): void {
    if (down.button !== 0) return;
    const { element: grid, boxes, all } = this.#panels;
    const gap = Number.parseFloat(getComputedStyle(grid).rowGap);
    const [cellWidth, cellHeight] = [(grid.clientWidth + gap) / columns, (grid.clientHeight + gap) / rowsOf(boxes)];
    const [handle, held] = [down.currentTarget as HTMLElement, new AbortController()];
    const top = grid.getBoundingClientRect().top;
    const follow = ({ clientX, clientY }: PointerEvent) => {
      const scrolled = top - grid.getBoundingClientRect().top;
      const [across, by] = [(clientX - down.clientX) / cellWidth, (clientY - down.clientY + scrolled) / cellHeight];
      this.#panels.place(change(boxes, all.indexOf(panel), Math.round(across), Math.round(by)));
    };
    const release = (outcome: Box[]) => {
      held.abort();
      this.dragging = false;
      grid.style.removeProperty("--row-height");
      panel.element.classList.remove("held");
      this.#save(panel, boxes, outcome);
    };
    this.dragging = true;
    grid.style.setProperty("--row-height", `${cellHeight - gap}px`); // Or the rows would shrink under the pointer.
    panel.element.classList.add("held");
    handle.setPointerCapture(down.pointerId);
    handle.addEventListener("pointermove", follow, held);
    handle.addEventListener("pointerup", () => release(this.#panels.boxes), held);
    handle.addEventListener("pointercancel", () => release(boxes), held);
  }

  /** Every panel gets its place in writing, or those that had none would flow into the hole. */
  #save(panel: Panel, before: Box[], after: Box[]): void {
    const { all } = this.#panels;
    const changes = all.flatMap(({ part: { id, attrs } }, i) => {
      const differing = Object.entries(attrsOf(after[i] as Box)).filter(([name, value]) => attrs[name] !== value);
      return differing.length > 0 ? { id, attrs: Object.fromEntries(differing) } : [];
    });
    this.#edits.make(JSON.stringify(before) === JSON.stringify(after) ? [] : changes);
    const { col, row, width, height } = attrsOf(after[all.indexOf(panel)] as Box);
    setText(this.#spoken, `${panel.title}: column ${col}, row ${row}, ${width} wide, ${height} high`);
  }
}

function shift(boxes: Box[], which: number, across: number, down: number): Box[] {
  const box = boxes[which] as Box;
  return moved(boxes, which, { ...box, col: box.col + across, row: box.row + down });
}

function stretch(boxes: Box[], which: number, across: number, down: number): Box[] {
  const { width, height } = boxes[which] as Box;
  return resized(boxes, which, width + across, height + down);
}
