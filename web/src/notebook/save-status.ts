import { button, fill, icon } from "../dom";
import { type Notices, notice } from "../notice";
import type { SaveState } from "./autosave";
import type { Change } from "./document";
import type { Saved } from "./drafts";
import { openBeside } from "./recover";

const looks = {
  saved: ["check", "Saved"],
  saving: ["loader-circle", "Saving"],
  unsaved: ["circle-alert", "Not saved"],
} as const;

/** The ways to get a lost file back. A read-only workbench has none. */
export interface Remedies {
  restore(id: string): void;
  saveAgain(): void;
}

/** Tells the user how saving goes: a word in the top bar, and a banner when there is more to say. */
export class SaveStatus {
  readonly #element: HTMLElement;
  readonly #banners: Notices;
  readonly #remedies?: Remedies;
  #lost = false;

  constructor(element: HTMLElement, banners: Notices, remedies?: Remedies) {
    this.#element = element;
    this.#banners = banners;
    this.#remedies = remedies;
  }

  state(state: SaveState, refusal?: string): void {
    const [sign, word] = looks[state];
    if (this.#element.textContent !== word) fill(this.#element, icon(sign), word);
    this.#element.classList.toggle("warn", state === "unsaved");
    if (!refusal) this.#banners.clear("save");
    else this.#banners.show("save", notice("error", { title: "Your edits are not saved yet", detail: refusal }));
  }

  /** Says whether the file is still there, for a page with nothing unsaved. */
  file(path: string, change: Change): void {
    const loss = this.#loss(path, change);
    if (loss) this.#banners.show("file", loss);
    else this.#banners.clear("file");
    if (this.#remedies && (loss || this.#lost)) this.state(loss ? "unsaved" : "saved");
    this.#lost = loss !== undefined;
  }

  /** The page's cells went to a copy, and will from now on. */
  conflict(original: string, { path, deleted }: Saved): void {
    const title = deleted ? `${original} was deleted` : `${original} was changed elsewhere`;
    const detail = `${deleted ? "" : "That file is untouched. "}Your version is in ${path}, which this page now edits.`;
    this.#banners.show("conflict", notice("warning", { title, detail, action: !deleted && openBeside(original) }));
  }

  /** The file has changed, and the page has edits that a read-only workbench will never save. */
  outdated(path: string): void {
    const detail = "This page keeps your edits instead, which cannot be saved. Reloading discards them.";
    this.#banners.show("file", notice("warning", { title: `${path} was changed elsewhere`, detail }));
  }

  otherFolder(detail: string): void {
    this.#banners.show("file", notice("warning", { title: "This notebook is out of reach", detail }));
  }

  #loss(path: string, { deleted, trash, unreadable }: Change): HTMLElement | undefined {
    if (!deleted && !unreadable) return undefined;
    const remedies = this.#remedies;
    const kept = `This page still has its cells.${remedies ? " Editing them saves a copy." : ""}`;
    if (trash) {
      const action = remedies && button("btn", () => remedies.restore(trash), icon("undo-2"), "Restore");
      return notice("warning", { icon: "trash-2", title: `${path} is in the trash`, detail: kept, action });
    }
    if (deleted) {
      const action = remedies && button("btn", remedies.saveAgain, "Save it again");
      return notice("warning", { title: `${path} was deleted or moved elsewhere`, detail: kept, action });
    }
    const detail = `${unreadable}\nThis page still has its cells as they were.`;
    return notice("warning", { title: `${path} can no longer be read`, detail });
  }
}
