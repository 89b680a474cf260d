import { fill } from "../dom";
import { PlanView } from "./plan-view";
import type { Subject } from "./subject";

/** Lets typing go on without a question to the server for each word. */
const pauseMs = 400;

/** The plan of a cell's text as it stands, for which nothing is run. */
export class Preview {
  readonly #place: HTMLElement;
  readonly #opener: HTMLElement;
  readonly #subject: () => Subject;
  #view?: PlanView;
  #timer = 0;

  constructor(place: HTMLElement, opener: HTMLElement, subject: () => Subject) {
    this.#place = place;
    this.#opener = opener;
    this.#subject = subject;
  }

  get open(): boolean {
    return this.#view !== undefined;
  }

  get available(): boolean {
    return !this.#opener.hidden;
  }

  toggle(): void {
    if (this.#place.matches(":focus-within")) this.#opener.focus();
    this.#view = this.open ? undefined : new PlanView(this.#subject());
    this.#opener.ariaExpanded = String(this.open);
    fill(this.#place, this.#view);
  }

  /** The cell's text, the parameters or the catalog may have changed. */
  refresh(hasQuery: boolean): void {
    this.#opener.hidden = !hasQuery && !this.open;
    clearTimeout(this.#timer);
    if (this.open) this.#timer = window.setTimeout(() => this.#view?.show(this.#subject()), pauseMs);
  }
}
