import { messageOf } from "../api";
import { find, setText } from "../dom";

/** Names the real cluster that a write would reach, as a sentence for a question. It is false if there is none. */
export function clusterNote(local: boolean): string | false {
  const cluster = document.querySelector<HTMLElement>("[data-ask-before-write]")?.dataset.askBeforeWrite;
  return !local && cluster !== undefined && `This is a real cluster: ${cluster}.`;
}

/** One of the dialogs of topic_dialogs.templ. What was typed stays, after a failure and after it closes. */
export class FormDialog {
  readonly element: HTMLDialogElement;
  readonly #problem: HTMLElement;

  constructor(id: string) {
    this.element = find(document, `#${id}`);
    this.#problem = find(this.element, "[role=alert]");
  }

  /** Some are selects and text areas, which have all that is asked of them here. */
  field(name: string): HTMLInputElement {
    return find(this.element, `[name=${name}]`);
  }

  complain(problem: string): void {
    setText(
      this.#problem,
      problem.replace(/^./, (first) => first.toUpperCase()),
    );
  }

  /** changed keeps the fields in step with each other. submit resolves to false if the user thinks better of it. */
  open(changed: () => void, submit: () => Promise<boolean>): void {
    const form = find<HTMLFormElement>(this.element, "form");
    form.oninput = changed;
    form.onsubmit = async (event) => {
      event.preventDefault();
      if (form.ariaBusy) return;
      form.ariaBusy = "true";
      setText(this.#problem, "");
      try {
        if (await submit()) this.element.close();
      } catch (error) {
        this.complain(messageOf(error));
      }
      form.ariaBusy = null;
    };
    changed();
    setText(this.#problem, "");
    this.element.showModal();
  }
}
