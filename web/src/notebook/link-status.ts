import { button, icon } from "../dom";
import type { Socket } from "../live/socket";
import { notice } from "../notice";
import type { Health } from "../shell/health";
import type { NotebookDocument } from "./document";

/** The banner that says why nothing can run, if nothing can. */
export function linkTrouble(socket: Socket, health: Health, notebook: NotebookDocument): HTMLElement | undefined {
  const { state, detail } = health.status;
  if (socket.lost) {
    const cause = state === "offline" ? detail : "Its websocket is closed. If that lasts, a proxy may be blocking it.";
    const edits = notebook.readOnly ? "" : " You can go on editing: this browser keeps your changes.";
    return notice("warning", { icon: "unplug", title: "Reconnecting to the workbench", detail: `${cause}${edits}` });
  }
  if (state !== "unreachable" && state !== "unhealthy") return undefined;
  const action = button("btn", () => health.check(), icon("refresh-cw"), "Retry");
  return notice("error", { title: `The connection ${notebook.connection} is ${state}`, detail, action });
}
