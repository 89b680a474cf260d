import { messageOf } from "../api";
import { fill, find, setText } from "../dom";

export interface NameQuestion {
  title: string;
  about: string;
  /** What is being named. */
  preview?: HTMLElement;
  /** What the field is called. */
  label: string;
  value?: string;
  /** With one, the field may be left empty. */
  placeholder?: string;
  /** The words on the button that says yes. */
  action: string;
  /** Resolves to what to do once the dialog has closed. If it fails, the dialog stays open and says why. */
  submit(name: string): Promise<() => void>;
}

export function askName(question: NameQuestion): void {
  const { title, about, preview, label, value = "", placeholder = "", action, submit } = question;
  if (document.querySelector("dialog[open]")) return;
  const dialog = find<HTMLDialogElement>(document, "#ask-name");
  const input = find<HTMLInputElement>(dialog, "input");
  const refusal = find(dialog, "[role=alert]");
  let busy = false;
  setText(find(dialog, "h2"), title);
  setText(find(dialog, ".about"), about);
  fill(find(dialog, ".preview"), preview);
  setText(find(dialog, ".primary"), action);
  setText(refusal, "");
  setText(find(dialog, "label"), label);
  Object.assign(input, { value, placeholder, required: !placeholder });
  find(dialog, "form").onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    try {
      const then = await submit(input.value.trim());
      dialog.close();
      then();
    } catch (error) {
      setText(refusal, messageOf(error));
    }
    busy = false;
  };
  dialog.showModal();
  input.setSelectionRange(0, value.replace(/\.(md|markdown)$/i, "").length);
}
