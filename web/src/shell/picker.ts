import { messageOf } from "../api";
import { fill, find, h, icon, setText } from "../dom";
import type { MenuItem } from "../menu";

export interface Choice extends MenuItem {
  /** The label is KSQL. */
  code?: boolean;
  /** The part of the label that a search has found, in a line of the choice above. */
  found?: [from: number, to: number];
}

export interface Listing {
  choices: Choice[];
  /** Shown under the list: why it is empty, or what it leaves out. */
  note?: string;
  /** The note is why there is no list. */
  failed?: boolean;
}

export interface Offer {
  title: string;
  placeholder: string;
  /** What the field holds at first. */
  text?: string;
  list(query: string): Listing | Promise<Listing>;
}

const maxShown = 100;
/** An answer that comes sooner needs no word about the wait. */
const patienceMs = 200;

/** Asks for one of a list that narrows as the user types. The choice runs once the focus is back where it was. */
export function pick(offer: Offer): void {
  if (!document.querySelector("dialog[open]")) new Picker(find(document, "#picker"), offer).open();
}

/** Lists the choices that have every word of the query, those in which a word begins with it first. */
export function matching(choices: Choice[], query: string): Listing {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const found = choices.filter(({ label }) => words.every((word) => label.toLowerCase().includes(word)));
  const rank = ({ label }: Choice) => {
    const at = ` ${label.toLowerCase().replace(/[^\p{L}\p{N}]/gu, " ")}`.indexOf(` ${words[0] ?? ""}`);
    return at < 0 ? 2 : Math.sign(at);
  };
  const more = found.length > maxShown ? `The first ${maxShown} of ${found.length}. Type more to narrow them.` : "";
  return {
    choices: found.sort((a, b) => rank(a) - rank(b)).slice(0, maxShown),
    note: found.length === 0 ? "Nothing matches." : more,
  };
}

class Picker {
  readonly #dialog: HTMLDialogElement;
  readonly #offer: Offer;
  readonly #input: HTMLInputElement;
  readonly #list: HTMLElement;
  readonly #listening = new AbortController();
  #choices: Choice[] = [];
  #current = 0;
  #listed?: Promise<void>;

  constructor(dialog: HTMLDialogElement, offer: Offer) {
    this.#dialog = dialog;
    this.#offer = offer;
    this.#input = find(dialog, "input");
    this.#list = find(dialog, "[role=listbox]");
  }

  open(): void {
    const { title, placeholder, text = "" } = this.#offer;
    const dialog = this.#dialog;
    for (const named of [dialog, this.#input, this.#list]) named.ariaLabel = title;
    Object.assign(this.#input, { placeholder, value: text });
    this.#input.addEventListener("input", () => this.#refresh(), this.#listening);
    this.#input.addEventListener("keydown", (event) => this.#press(event), this.#listening);
    dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close(), this.#listening);
    // The event of an earlier picker's closing may come after this one has opened.
    dialog.addEventListener("close", () => dialog.open || this.#listening.abort(), this.#listening);
    this.#show({ choices: [] });
    this.#refresh();
    dialog.showModal();
    this.#input.select();
  }

  #refresh(): void {
    const wanted = () => listed === this.#listed && !this.#listening.signal.aborted;
    const slow = setTimeout(() => wanted() && this.#say("Searching…"), patienceMs);
    const listed: Promise<void> = Promise.resolve(this.#offer.list(this.#input.value))
      .catch((error): Listing => ({ choices: [], note: messageOf(error), failed: true }))
      .then((listing) => {
        clearTimeout(slow);
        if (wanted()) this.#show(listing);
      });
    this.#listed = listed;
  }

  #show({ choices, note = "", failed }: Listing): void {
    this.#choices = choices;
    fill(this.#list, ...choices.map((choice, i) => this.#option(choice, i)));
    this.#list.hidden = choices.length === 0;
    this.#input.ariaExpanded = String(choices.length > 0);
    this.#say(note, failed);
    this.#mark(0);
  }

  #say(note: string, failed = false): void {
    const status = find(this.#dialog, "[role=status]");
    status.classList.toggle("danger", failed);
    setText(status, note);
  }

  #option(choice: Choice, position: number): HTMLElement {
    const { label, icon: sign, keys, aside, code, found } = choice;
    const text = found
      ? [label.slice(0, found[0]), h("mark", "", label.slice(...found)), label.slice(found[1])]
      : [label];
    const end = h("span", "row meta end", aside, ...(keys?.split(" ").map((key) => h("kbd", "", key)) ?? []));
    const option = h(
      "div",
      found ? "item found" : "item",
      sign && icon(sign),
      h("span", code ? "clip mono" : "clip", ...text),
      end,
    );
    option.id = `choice-${position}`;
    option.role = "option";
    option.addEventListener("click", () => this.#choose(choice));
    option.addEventListener("pointermove", () => this.#mark(position));
    return option;
  }

  #mark(position: number): void {
    this.#current = position;
    for (const [i, option] of [...this.#list.children].entries()) option.ariaSelected = String(i === position);
    const option = this.#list.children[position];
    this.#input.setAttribute("aria-activedescendant", option?.id ?? "");
    option?.scrollIntoView({ block: "nearest" });
  }

  async #press(event: KeyboardEvent): Promise<void> {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    event.stopPropagation();
    await this.#listed; // A quick typist means the list for what was typed, which may still be on its way.
    const { length } = this.#choices;
    if (step) this.#mark(length && (this.#current + step + length) % length);
    else this.#choose(this.#choices[this.#current]);
  }

  #choose(choice?: Choice): void {
    if (!choice || this.#listening.signal.aborted) return;
    this.#listening.abort();
    this.#dialog.close();
    choice.run();
  }
}
