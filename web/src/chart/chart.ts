import { button, fill, h, setText } from "../dom";
import type { RowStore } from "../grid/store";
import { isTime } from "../grid/times";
import type { Header } from "../live/messages";
import { notice } from "../notice";
import type { Fence, Picture } from "../results/host";
import { zone } from "../zone";
import { Form } from "./form";
import { ItemsView } from "./item-views";
import { type Itemized, isItemized, itemsOf } from "./items";
import { itemsPicture, pictureWidth, plotPicture } from "./picture";
import { PlotView } from "./plot-view";
import { sampleOf } from "./sample";
import { sceneOf, titleOf } from "./scene";
import { type Plotted, seriesOf } from "./series";
import { attrsOf, type ChartView, type Problem, readSpec, type Spec, viewNamed } from "./spec";
import { readTheme, Slots, type Theme } from "./theme";

/** However fast rows come, this long passes between two drawings. */
const redrawMs = 250;

/** A result's rows as a chart. It keeps no rows of its own: each drawing starts from the store. */
export class Chart {
  /** The plot, which stands where the grid does. */
  readonly element = h("div", "chart");
  /** The choice of type and axes, which stands at the left of the result's foot. */
  readonly form: HTMLElement;
  readonly #header: Header;
  readonly #rows: RowStore;
  readonly #fence: Fence;
  readonly #form: Form;
  readonly #body = h("div");
  readonly #notes = h("p", "meta chart-notes");
  readonly #plot = new PlotView();
  readonly #items = new ItemsView();
  readonly #empty = h("p", "meta chart-empty");
  readonly #disposed = new AbortController();
  readonly #resizes = new ResizeObserver(() => this.element.clientWidth !== this.#width && this.refresh());
  #slots = new Slots();
  #theme?: Theme;
  #width = 0;
  /** The type last drawn, which the fence forgets while another tab is on show. */
  #view?: ChartView;
  #problem?: string;
  #cooling?: ReturnType<typeof setTimeout>;
  #stale = false;

  constructor(header: Header, rows: RowStore, fence: Fence) {
    this.#header = header;
    this.#rows = rows;
    this.#fence = fence;
    this.#form = new Form(header, (spec) => this.#choose(spec));
    this.form = this.#form.element;
    fill(this.element, this.#body, this.#notes);
    const restyle = () => {
      this.#theme = undefined;
      this.refresh();
    };
    const { signal } = this.#disposed;
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
    document.fonts.addEventListener("loadingdone", restyle, { signal });
    zone.addEventListener("change", restyle, { signal });
    this.#resizes.observe(this.element);
  }

  /** The user has chosen the Chart tab, so the fence must say what is drawn. */
  chosen(): void {
    const { spec, problem } = this.#read();
    // What was typed stays for the user to mend.
    this.#fence.setAttrs(problem ? { view: spec.view } : attrsOf(this.#header, spec));
    this.#draw();
  }

  /** Call it after the rows have changed, while the chart is on show. */
  refresh(): void {
    this.#stale = true;
    if (this.#cooling !== undefined || this.#disposed.signal.aborted) return;
    this.#cooling = setTimeout(() => {
      this.#cooling = undefined;
      if (this.#stale) this.refresh();
    }, redrawMs);
    this.#draw();
  }

  picture(): Picture | undefined {
    const { spec, problem } = this.#read();
    const shape = problem ? undefined : this.#shape(spec);
    if (!shape || isEmpty(shape)) return undefined;
    const [theme, slots] = [readTheme("light"), this.#slotsOf(shape)];
    if ("items" in shape) return itemsPicture(shape, spec, slots, theme);
    const notes = spec.x && isTime(spec.x) ? [`Times are in ${zone.name}.`, ...shape.notes] : shape.notes;
    return plotPicture(sceneOf(shape, spec, { theme, slots, width: pictureWidth }), notes);
  }

  dispose(): void {
    this.#disposed.abort();
    this.#resizes.disconnect();
    this.#plot.clear();
    clearTimeout(this.#cooling);
  }

  #read(): ReturnType<typeof readSpec> {
    const attrs = this.#fence.attrs();
    const read = readSpec(this.#header, { ...attrs, view: viewNamed(attrs.view) ?? this.#view ?? "" });
    this.#view = read.spec.view;
    return read;
  }

  #choose(spec: Spec): void {
    this.#fence.setAttrs(attrsOf(this.#header, spec));
    this.#slots = new Slots();
    this.#draw();
  }

  #shape(spec: Spec): Plotted | Itemized {
    return (isItemized(spec) ? itemsOf : seriesOf)(sampleOf(this.#header, this.#rows, spec), spec);
  }

  #slotsOf(shape: Plotted | Itemized): number[] {
    return this.#slots.assign(
      "items" in shape ? shape.items.map(({ series }) => series) : shape.series.map(({ id }) => id),
    );
  }

  #draw(): void {
    this.#stale = false;
    const { spec, problem } = this.#read();
    this.#form.show(spec);
    const shape = problem ? undefined : this.#shape(spec);
    setText(this.#notes, shape?.notes.join(" ") ?? "");
    if (shape) this.#drawShape(shape, spec);
    else if (problem && problem.title !== this.#problem) this.#place(this.#explain(problem, spec));
    this.#problem = problem?.title;
  }

  #drawShape(shape: Plotted | Itemized, spec: Spec): void {
    const slots = this.#slotsOf(shape);
    this.#width = this.element.clientWidth;
    if (isEmpty(shape)) {
      setText(this.#empty, spec.closedOnly && this.#rows.length > 0 ? "No window has closed yet" : "No rows to draw");
      this.#empty.classList.toggle("axes", "series" in shape);
      this.#place(this.#empty);
    } else if ("items" in shape) {
      this.#items.element.ariaLabel = titleOf(spec);
      if (spec.view === "bar") this.#items.showBars(shape.items, slots);
      else this.#items.showNumbers(shape.items);
      this.#place(this.#items.element);
    } else if (this.#width > 0) {
      this.#theme ??= readTheme();
      this.#place(this.#plot.element);
      this.#plot.show(sceneOf(shape, spec, { theme: this.#theme, slots, width: this.#width }));
    }
  }

  #explain({ title, detail }: Problem, suggested: Spec): HTMLElement {
    const mend = () => {
      this.#choose(suggested);
      this.form.querySelector("button")?.focus();
    };
    const drawable = suggested.y.length > 0;
    return notice(drawable ? "warning" : "info", {
      title,
      detail,
      action: drawable && button("btn", mend, "Use the suggestion"),
    });
  }

  /** Leaves alone what is there already, which may have the focus. */
  #place(content: HTMLElement): void {
    if (content.parentElement === this.#body) return;
    if (content !== this.#plot.element) this.#plot.clear();
    fill(this.#body, content);
  }
}

function isEmpty(shape: Plotted | Itemized): boolean {
  return ("items" in shape ? shape.items : shape.xs).length === 0;
}
