import { connectionPage } from "../api";
import { cause } from "../cause";
import { button, h, icon } from "../dom";
import type { Socket } from "../live/socket";
import { type Notices, notice } from "../notice";
import type { Health } from "./health";

const blocked =
  "Its websocket does not answer. If that lasts, a proxy may be blocking it: that must pass on the Upgrade header, and not buffer.";

/** Says in the first banner why nothing can run, if nothing can. comfort says what still works without the workbench. */
export function showLinkTrouble(banners: Notices, socket: Socket, health: Health, comfort = ""): void {
  const trouble = linkTrouble(socket, health, comfort);
  if (trouble) banners.show("link", trouble, "prepend");
  else banners.clear("link");
}

function linkTrouble(socket: Socket, health: Health, comfort: string): HTMLElement | undefined {
  const { state, detail } = health.status;
  if (socket.lost) {
    const why = cause(`${state === "offline" ? detail : blocked} ${comfort}`);
    return notice("warning", { icon: "unplug", title: "Reconnecting to the workbench", detail: why });
  }
  if (state !== "unreachable" && state !== "unhealthy") return undefined;
  const why = h("a", "btn ghost", "Find out why");
  why.href = connectionPage(socket.connection, "status");
  const retry = button("btn", () => health.check(), icon("refresh-cw"), "Retry");
  const action = h("span", "row", !document.querySelector("ksql-status") && why, retry);
  return notice("error", { title: `The connection ${socket.connection} is ${state}`, detail: cause(detail), action });
}
