import { messageOf } from "../api";
import { find, setText } from "../dom";
import type { NotebookFile } from "./file";

/** Edits the YAML that holds the title and the parameters. A refusal keeps the dialog open, with what was typed. */
export function editFrontMatter(file: NotebookFile): void {
  const dialog = find<HTMLDialogElement>(document, "#front-matter");
  const field = find<HTMLTextAreaElement>(dialog, "textarea");
  const refusal = find(dialog, "[role=alert]");
  const was = file.frontMatter;
  field.value = was;
  setText(refusal, "");
  find(dialog, "form").onsubmit = (event) => {
    event.preventDefault();
    file.setFrontMatter(was, field.value).then(
      () => dialog.close(),
      (error) => setText(refusal, messageOf(error)),
    );
  };
  dialog.showModal();
}
