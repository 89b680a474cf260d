import { notebookPath, url } from "../api";
import { fill, find, h, icon, onActions, setText } from "../dom";
import { Params, valuesInUrl } from "../notebook/params";
import { Notices, notice } from "../notice";
import { closeDialog } from "../shell/shell";
import { pickZone, showZone } from "../shell/zone-switch";
import { Link, type Listener, type Outage } from "./link";
import type { Message, Screen, Update, Wish } from "./messages";

const proxyAdvice =
  "Plain requests reach the workbench, but its websocket does not. The proxy must pass on the Upgrade header, and not buffer.";

/** What a screen and a runbook share: the socket, the parameters, and what is said when there is nothing to show. */
export abstract class WatchPage extends HTMLElement implements Listener {
  protected readonly life = new AbortController();
  protected readonly link = new Link(this, this.life.signal);
  protected readonly banners = new Notices(find(this, ".banners"));
  protected readonly params = new Params(find(this, ".params"), undefined, () => this.link.tell());
  /** Absent while there is nothing to show. */
  protected screen?: Screen;
  #gone?: string;
  #path?: string;
  #frame = 0;

  protected abstract show(screen: Screen | undefined): void;
  protected abstract update(update: Update): void;
  /** The socket has been lost. What came over it was right until then. */
  protected abstract lose(since: number): void;
  protected abstract paint(): void;

  connectedCallback(): void {
    showZone(find(this, "[data-action=zone]"));
    onActions(document.body, { zone: pickZone, closeDialog });
    const painter = setInterval(() => this.paint(), 500);
    this.life.signal.addEventListener("abort", () => clearInterval(painter));
    document.addEventListener("visibilitychange", () => this.paint(), this.life);
    this.link.connect();
  }

  disconnectedCallback(): void {
    this.life.abort();
  }

  address(): string {
    const { socket = "", workspace } = this.dataset;
    if (!workspace) return socket;
    return `${this.#path ? url(notebookPath(this.#path, "watch")) : socket}?workspace=${workspace}`;
  }

  wish(): Wish {
    return { params: Object.fromEntries(valuesInUrl()) };
  }

  receive({ build, screen, gone, updates = [] }: Message): void {
    if (build && build !== this.dataset.build) location.reload();
    if (screen || gone) {
      this.#gone = gone;
      this.#setScreen(screen);
    }
    for (const update of updates) this.update(update);
    this.paintSoon();
  }

  linkChanged(): void {
    const { outage } = this.link;
    if (outage) this.lose(outage.since);
    if (outage?.cause === "refused") this.#setScreen(undefined);
    const banner = outage && bannerOf(outage);
    if (banner) this.banners.show("link", banner);
    else this.banners.clear("link");
    this.#drawCurtain();
    this.paint();
  }

  /** Paints once a frame. A hidden tab has no frames and its timers are slowed, but its messages are not. */
  protected paintSoon(): void {
    const paint = () => {
      this.#frame = 0;
      this.paint();
    };
    if (document.hidden) this.paint();
    else this.#frame ||= requestAnimationFrame(paint);
  }

  #setScreen(screen: Screen | undefined): void {
    this.screen = screen;
    this.#path = screen?.path ?? this.#path;
    setText(find(this, "h1"), screen?.title ?? "KSQL Workbench");
    this.params.declare(screen?.params ?? []);
    const detail = screen?.problems?.join("\n");
    if (detail) this.banners.show("mistakes", notice("warning", { title: "The file has a mistake", detail }));
    else this.banners.clear("mistakes");
    this.show(screen);
    this.#drawCurtain();
  }

  /** Old values must not stay up for someone who has lost the right to them. */
  #drawCurtain(): void {
    const { outage } = this.link;
    const refusal = outage?.cause === "refused" ? outage.message : undefined;
    const [curtain, why] = [find(this, ".curtain"), refusal ?? this.#gone];
    curtain.hidden = !why;
    find(this, "main").inert = Boolean(why);
    if (!why || curtain.dataset.why === why) return;
    curtain.dataset.why = why;
    const refused = this.dataset.workspace ? "The workbench refuses this page" : "This link no longer works";
    const title = refusal ? refused : "There is nothing to show";
    fill(curtain, icon(refusal ? "lock" : "circle-dashed"), h("h2", "", title), h("p", "", why));
  }
}

function bannerOf({ cause, message }: Outage): HTMLElement | undefined {
  if (cause === "blocked") return notice("error", { title: "A proxy is blocking live updates", detail: proxyAdvice });
  if (cause === "refused") return undefined;
  return notice("warning", { icon: "unplug", title: "Reconnecting to the workbench", detail: message });
}
