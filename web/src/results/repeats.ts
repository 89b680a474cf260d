import { h, setText } from "../dom";
import { count } from "../format";
import type { Result } from "../live/messages";
import { line, signOf } from "./command-result";

const shownAlike = 5;

/** Keeps a script of a thousand inserts from filling the page with one sentence. */
export class Repeats {
  #result = "";
  #alike = 0;
  /** The last element on show of the current series. */
  #last?: Element;
  #more = h("span");

  /** Takes each result in order, and replaces its element with a count once enough like it are on show. */
  fold(result: Result, element: Element): void {
    const text = JSON.stringify(result);
    const continues = text === this.#result && element.previousElementSibling === this.#last;
    this.#result = text;
    this.#alike = continues ? this.#alike + 1 : 1;
    const folded = this.#alike - shownAlike;
    if (folded <= 0) this.#last = element;
    else if (folded > 1) element.remove();
    else {
      this.#more = h("span", "dim");
      this.#last = line(signOf(result), this.#more);
      element.replaceWith(this.#last);
    }
    if (folded > 0) setText(this.#more, `and ${count(folded)} more with the same result`);
  }
}
