import { type Child, fill, find, h, setText } from "../dom";
import type { Answer } from "../live/messages";

export interface Question {
  title: string;
  /** Each string is a paragraph. */
  details: Child[];
  /** The words on the button that says yes. */
  action: string;
  /** The words on a third button, which goes on without the action. */
  skip?: string;
  /** The action destroys nothing. */
  harmless?: boolean;
  /** Withdraws the question, which then counts as a no. */
  signal?: AbortSignal;
}

let lastAsked: Promise<unknown> = Promise.resolve();

/** Asks in a modal dialog whose default is no. Questions wait their turn. */
export function choose(question: Question): Promise<Answer> {
  const answer = lastAsked.then(() => (question.signal?.aborted ? "no" : show(question)));
  lastAsked = answer;
  return answer;
}

export async function confirm(question: Question): Promise<boolean> {
  return (await choose(question)) === "yes";
}

function show({ title, details, action, skip = "", harmless, signal }: Question): Promise<Answer> {
  const dialog = find<HTMLDialogElement>(document, "#confirm");
  setText(find(dialog, "h2"), title);
  fill(find(dialog, ".details"), ...details.map((part) => (typeof part === "string" ? h("p", "", part) : part)));
  const [yes, third] = [find(dialog, "[value=yes]"), find(dialog, "[value=skip]")];
  setText(yes, action);
  yes.className = harmless ? "btn primary" : "btn destructive";
  setText(third, skip);
  third.hidden = !skip;
  dialog.returnValue = "";
  dialog.showModal();
  const withdraw = () => dialog.close("");
  signal?.addEventListener("abort", withdraw);
  return new Promise((resolve) => {
    const answer = () => {
      signal?.removeEventListener("abort", withdraw);
      resolve((dialog.returnValue || "no") as Answer);
    };
    dialog.addEventListener("close", answer, { once: true });
  });
}
