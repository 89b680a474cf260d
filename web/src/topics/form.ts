import { messageOf } from "../api";
import { find, setText } from "../dom";
import { explorer } from "../explore/explorer";
import { confirm } from "../shell/confirm";

let agreed = false;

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
        if ((await this.#mayWrite()) && (await submit())) this.element.close();
      } catch (error) {
        setText(
          this.#problem,
          messageOf(error).replace(/^./, (first) => first.toUpperCase()),
        );
      }
      form.ariaBusy = null;
    };
    changed();
    setText(this.#problem, "");
    this.element.showModal();
  }

  async #mayWrite(): Promise<boolean> {
    agreed ||=
      this.element.dataset.askBeforeWrite === undefined ||
      (await confirm({
        title: `Write to ${explorer().connection}?`,
        details: ["This is a real cluster, and this is the first change that this tab makes to its topics."],
        action: "Write",
        harmless: true,
      }));
    return agreed;
  }
}
