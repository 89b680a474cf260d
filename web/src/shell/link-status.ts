import { url } from "../api";
import { button, h, icon } from "../dom";
import type { Socket } from "../live/socket";
import { notice } from "../notice";
import type { Health } from "./health";

const blocked =
  "Its websocket does not answer. If that lasts, a proxy may be blocking it: that must pass on the Upgrade header, and not buffer.";

/** The banner that says why nothing can run, if nothing can. comfort says what still works without the workbench. */
export function linkTrouble(socket: Socket, health: Health, comfort = ""): HTMLElement | undefined {
  const { state, detail } = health.status;
  if (socket.lost) {
    const cause = state === "offline" ? detail : blocked;
    return notice("warning", { icon: "unplug", title: "Reconnecting to the workbench", detail: `${cause} ${comfort}` });
  }
  if (state !== "unreachable" && state !== "unhealthy") return undefined;
  const why = h("a", "btn ghost", "Find out why");
  why.href = url(`/connections/${socket.connection}/status`);
  const retry = button("btn", () => health.check(), icon("refresh-cw"), "Retry");
  const action = h("span", "row", !document.querySelector("ksql-status") && why, retry);
  return notice("error", { title: `The connection ${socket.connection} is ${state}`, detail, action });
}
