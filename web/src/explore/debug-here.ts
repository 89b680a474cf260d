import { call, fileRoute, messageOf, RequestError, url } from "../api";
import { button, icon } from "../dom";
import { announce, withdraw } from "../shell/announce";
import { hideToast, toast } from "../toast";
import { explorer } from "./explorer";
import { roomy } from "./links";

type Subject = { source: string } | { query: string };

/** The action of a query's or a source's page, which has it only on a ksqlDB server. */
export function debugButton(page: HTMLElement, subject: Subject): HTMLElement | false {
  const control = button("btn ghost needs-link", () => debugHere(control, subject), icon("bug"), roomy("Debug here"));
  control.title = "Debug here";
  return page.dataset.debuggable !== undefined && control;
}

/** Writes a notebook with all that the subject depends on, and opens it on the embedded engine. Nothing is run. */
async function debugHere(control: HTMLButtonElement, subject: Subject): Promise<void> {
  withdraw();
  control.disabled = true;
  toast("Reading what it depends on, to write the notebook…");
  try {
    const { home, path } = await call<{ home: string; path: string }>("POST", explorer().route("debug"), subject);
    location.assign(url(home + fileRoute("notebooks", path)));
  } catch (error) {
    const refused = error instanceof RequestError && error.status === 409;
    announce(refused ? "info" : "error", "Debug here cannot start", messageOf(error));
  }
  hideToast();
  control.disabled = false;
}
