import { notebookPath, url } from "../api";
import { fill, h, icon } from "../dom";
import { type Notices, notice } from "../notice";
import type { SaveListener, SaveState } from "./autosave";

const looks = {
  saved: ["check", "Saved"],
  saving: ["loader-circle", "Saving"],
  unsaved: ["circle-alert", "Not saved"],
} as const;

/** Tells the user how saving goes: a word in the top bar, and a banner when there is more to say. */
export class SaveStatus implements SaveListener {
  readonly #element: HTMLElement;
  readonly #banners: Notices;

  constructor(element: HTMLElement, banners: Notices) {
    this.#element = element;
    this.#banners = banners;
  }

  state(state: SaveState, refusal?: string): void {
    const [sign, word] = looks[state];
    if (this.#element.textContent !== word) fill(this.#element, icon(sign), word);
    this.#element.classList.toggle("warn", state === "unsaved");
    if (!refusal) this.#banners.clear("save");
    else this.#banners.show("save", notice("error", { title: "Your edits are not saved yet", detail: refusal }));
  }

  conflict(original: string, copy: string): void {
    history.replaceState(null, "", url(notebookPath(copy)));
    const detail = `That file is untouched. Your version is in ${copy}, which this page now edits.`;
    this.#conflictBanner(`${original} was changed elsewhere`, detail, original);
  }

  /** Edits from an earlier page were saved to a copy, and this page shows the original. */
  recovered(copy: string): void {
    const detail = `This notebook had changed meanwhile, so they are in ${copy}.`;
    this.#conflictBanner("Unsaved edits were recovered", detail, copy);
  }

  #conflictBanner(title: string, detail: string, other: string): void {
    const action = h("a", "btn", `Open ${other}`);
    action.href = url(notebookPath(other));
    action.target = "_blank";
    this.#banners.show(`conflict ${other}`, notice("warning", { title, detail, action }));
  }
}
