import { call, messageOf } from "../api";
import type { Attrs } from "../results/host";
import { toast } from "../toast";
import type { Part, Screen } from "../watch/messages";

/** A screen has what was saved well within this time. */
const echoMs = 5000;

/** An empty value removes an attribute. */
export interface Change {
  id: string;
  attrs: Attrs;
}

/** Writes attributes to the file, and shows them until the screen that comes back has them too. */
export class Edits {
  readonly #workspace: string;
  readonly #changed: () => void;
  #screen?: Screen;
  #shown: Change[] = [];
  #unsent: Change[] = [];
  #saving = false;
  /** The version that the last save made. */
  #saved?: string;
  #timer = 0;

  constructor(workspace: string, changed: () => void) {
    this.#workspace = workspace;
    this.#changed = changed;
  }

  get parts(): Part[] {
    return (this.#screen?.parts ?? []).map((part) => {
      const changes = this.#shown.filter(({ id }) => id === part.id);
      return { ...part, attrs: Object.assign({}, part.attrs, ...changes.map(({ attrs }) => attrs)) };
    });
  }

  load(screen: Screen | undefined): void {
    this.#screen = screen;
    if (!this.#saving && screen?.version === this.#saved) this.#shown = [];
    this.#changed();
  }

  make(changes: Change[]): void {
    this.#shown.push(...changes);
    this.#unsent.push(...changes);
    this.#changed();
    if (!this.#saving && changes.length > 0) void this.#save();
  }

  async #save(): Promise<void> {
    this.#saving = true;
    clearTimeout(this.#timer);
    try {
      while (this.#unsent.length > 0) {
        const request = { path: this.#screen?.path, changes: this.#unsent.splice(0) };
        this.#saved = (await call<Screen>("PUT", `/panels?workspace=${this.#workspace}`, request)).version;
      }
      // That version is never seen if the file is changed again at once.
      this.#timer = window.setTimeout(() => this.#forget(), echoMs);
    } catch (error) {
      toast(`That was not saved: ${messageOf(error)}`);
      this.#forget();
    }
    this.#saving = false;
    this.load(this.#screen);
  }

  #forget(): void {
    this.#shown = [];
    this.#unsent = [];
    this.#changed();
  }
}
