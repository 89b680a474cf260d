import { call, messageOf } from "../api";
import type { Attrs } from "../results/host";
import { toast } from "../toast";
import type { Part, Place, Screen } from "../watch/messages";

/** An empty value removes an attribute. */
export interface Change extends Place {
  attrs: Attrs;
}

/** Writes attributes to the file, and shows them until the screen that comes back has them too. */
export class Edits {
  readonly #workspace: string;
  readonly #changed: () => void;
  #screen?: Screen;
  /** The version that the next save starts from, and those that ours have replaced. */
  #version?: string;
  readonly #replaced = new Set<string | undefined>();
  #shown: Change[] = [];
  #unsent: Change[] = [];
  #saving = false;

  constructor(workspace: string, changed: () => void) {
    this.#workspace = workspace;
    this.#changed = changed;
  }

  get parts(): Part[] {
    return (this.#screen?.parts ?? []).map((part) => {
      const changes = this.#shown.filter(({ cell, panel }) => cell === part.cell && panel === part.panel);
      return { ...part, attrs: Object.assign({}, part.attrs, ...changes.map(({ attrs }) => attrs)) };
    });
  }

  load(screen: Screen | undefined): void {
    this.#screen = screen;
    if (!this.#saving && !this.#replaced.has(screen?.version)) this.#forget();
    this.#changed();
  }

  make(changes: Change[]): void {
    this.#shown.push(...changes);
    this.#unsent.push(...changes);
    this.#changed();
    if (!this.#saving) void this.#save();
  }

  async #save(): Promise<void> {
    this.#saving = true;
    try {
      while (this.#unsent.length > 0) {
        const request = { path: this.#screen?.path, version: this.#version, changes: this.#unsent.splice(0) };
        const { version } = await call<{ version: string }>("PUT", `/panels?workspace=${this.#workspace}`, request);
        this.#replaced.add(this.#version).delete(version);
        this.#version = version;
      }
    } catch (error) {
      toast(`That was not saved: ${messageOf(error)}`);
      this.#forget();
    }
    this.#saving = false;
    this.load(this.#screen);
  }

  #forget(): void {
    this.#version = this.#screen?.version;
    this.#replaced.clear();
    this.#shown = [];
    this.#unsent = [];
  }
}
