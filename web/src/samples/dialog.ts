import { call, messageOf, request } from "../api";
import { fill, find } from "../dom";
import { highlight } from "../editor/ksql-language";
import { type NewCell, sendToNotebook } from "../explore/to-notebook";
import { toast } from "../toast";
import { FormDialog } from "../topics/form";

/** Asks what sample data to make, and gives write the cells that start and read it. */
export async function offerSampleData(route: string, write: (cells: NewCell[]) => void): Promise<void> {
  try {
    const html = await (await request("GET", route)).text();
    document.querySelector("#samples")?.remove();
    document.body.insertAdjacentHTML("beforeend", html);
  } catch (error) {
    return toast(messageOf(error));
  }
  const dialog = new FormDialog("samples");
  const form = find<HTMLFormElement>(dialog.element, "form");
  const query = () => String(new URLSearchParams([...new FormData(form)] as string[][]));
  const ask = (choices: string) => call<{ cells?: NewCell[]; problem?: string }>("GET", `${route}/cells?${choices}`);
  const preview = async () => {
    const choices = query();
    const { cells, problem = "" } = await ask(choices).catch((error) => ({
      cells: undefined,
      problem: messageOf(error),
    }));
    if (choices !== query()) return;
    if (cells?.[0]) fill(find(form, "pre"), ...highlight(cells[0].text));
    dialog.complain(problem);
  };
  dialog.open(preview, async () => {
    const { cells, problem } = await ask(query());
    if (!cells) throw new Error(problem);
    dialog.element.close(); // First, since that moves the focus.
    write(cells);
    return true;
  });
}

/** The same, on a page that is no notebook. */
export function offerSampleNotebook(route: string): Promise<void> {
  return offerSampleData(route, (cells) => sendToNotebook("Sample data", cells));
}
