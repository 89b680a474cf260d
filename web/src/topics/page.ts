import { call, messageOf, RequestError } from "../api";
import { cause } from "../cause";
import { button, find, h, onActions, setText } from "../dom";
import { explorer } from "../explore/explorer";
import { linkButton } from "../explore/links";
import { type Reading, watchOverview } from "../explore/overview";
import { refill } from "../explore/parts";
import { placeMark } from "../explore/place";
import { counted } from "../format";
import { onKeys } from "../keys";
import { notice } from "../notice";
import { poll } from "../poll";
import { offerInPalette } from "../shell/palette";
import { toast } from "../toast";
import { zone } from "../zone";
import { RecordBrowser } from "./browser";
import { between, recordsText } from "./foot";
import { showGroups } from "./groups";
import { createCommand, sourceLinks, topicSidebar } from "./list";
import { cleanupText, createTopic, deleteTopic, setCleanup } from "./manage";
import { showPrinted } from "./printed";
import { produce } from "./produce";
import type { Choices, TopicState } from "./wire";

const stateEveryMs = 2000;

/** The page of one topic. */
export class TopicPage extends HTMLElement {
  readonly #name = this.dataset.topic ?? "";
  readonly #route = explorer().route("topics", this.#name);
  #browser?: RecordBrowser;
  #state?: TopicState;
  #reading: Reading = {};

  connectedCallback(): void {
    find(this, ".side").append(topicSidebar(this.#name));
    watchOverview((reading) => {
      this.#reading = reading;
      this.#paintFacts();
    });
    const printed = this.querySelector<HTMLElement>(".printed");
    this.#bind(printed ? showPrinted(printed, this.#name) : () => this.#browser?.toggleTail());
    if (printed) return;
    const nameZone = () => {
      for (const label of this.querySelectorAll(".time-zone")) setText(label, zone.name);
    };
    nameZone();
    zone.addEventListener("change", nameZone);
    void this.#refresh().then(() => poll(() => this.#refresh(), stateEveryMs));
  }

  #bind(tail: () => void): void {
    const offered = (name: string) => this.querySelector(`[data-action=${name}]:not([hidden])`) !== null;
    const change = (name: string, action: (state: TopicState) => unknown) => () =>
      offered(name) && this.#state && action(this.#state);
    const actions = {
      tail,
      createTopic,
      produce: change("produce", (state) => this.#produce(state)),
      setCleanup: change("setCleanup", (state) => setCleanup(this.#name, state, (saved) => this.#show(saved))),
      deleteTopic: change("deleteTopic", (state) => deleteTopic(this.#name, state)),
    };
    onActions(this, actions);
    onKeys(document.body, { t: tail, w: actions.produce });
    const command = (name: keyof typeof actions) => ({ disabled: !offered(name), run: actions[name] });
    offerInPalette(() => [
      { label: "Tail the topic", icon: "radio", keys: "T", run: tail },
      { label: "Write a record", icon: "plus", keys: "W", ...command("produce") },
      { label: "Set cleanup and retention", icon: "settings-2", ...command("setCleanup") },
      { label: "Delete the topic", icon: "trash-2", ...command("deleteTopic") },
      createCommand(),
    ]);
  }

  async #refresh(): Promise<void> {
    const { banners } = explorer();
    const before = this.#state;
    try {
      const state = await call<TopicState>("GET", `${this.#route}/state?id=${before?.id ?? ""}`);
      const firstRecords = before && !between(before.starts, before.ends) && between(state.starts, state.ends) > 0;
      const choices = (!before || firstRecords) && (await call<Choices>("GET", `${this.#route}/formats`));
      if (choices && this.#browser) {
        this.#browser.toolbar.offer(state.ends.length, choices);
        this.#browser.showNewest();
        this.#browser.profile();
      } else if (choices) this.#browser = new RecordBrowser(this, this.#route, state, choices);
      if (choices) this.#browser?.doubt(choices.doubt);
      if (!before && state.onCluster) showGroups(find(this, ".topic-groups"), `${this.#route}/groups?id=${state.id}`);
      this.#show(state);
      banners.clear("topic");
      this.classList.remove("gone", "unread");
    } catch (error) {
      const status = error instanceof RequestError ? error.status : 0;
      if (status === 0) return; // The page already has a banner for that.
      const gone = before ? "This topic has been deleted" : "There is no topic of this name";
      const action =
        status === 404 && !before
          ? linkButton(explorer().link("topics"), "logs", "All topics", "btn")
          : button("btn", () => location.reload(), "Reload");
      const title = status === 404 ? gone : "The topic cannot be read";
      const passing = status === 503 ? { aside: "Trying again" } : { action };
      banners.show("topic", notice("error", { title, detail: status !== 404 && cause(messageOf(error)), ...passing }));
      this.classList.toggle("gone", status === 404);
      this.classList.toggle("unread", !before);
      if (status === 404) this.#browser?.toggleTail(false);
    }
  }

  #show(state: TopicState): void {
    this.#state = state;
    if (this.#browser) this.#browser.state = state;
    this.#offerChanges(state);
    const all = between(state.starts, state.ends);
    const cards = state.ends.map((end, p) => {
      const start = state.starts[p] ?? 0;
      const share =
        all > 0 &&
        state.ends.length > 1 &&
        h(
          "span",
          "meta end",
          `${((100 * (end - start)) / all).toFixed(1)}% of ${state.atMost ? "offsets" : "records"}`,
        );
      const span =
        end > start ? ["Offsets ", h("b", "", `${start}`), " to ", h("b", "", `${end - 1}`)] : ["No records"];
      return h("div", "", h("div", "row", `Partition ${p}`, share), h("div", "meta", ...span));
    });
    refill(find(this, ".partitions"), ...cards);
    this.#paintFacts();
  }

  /** The embedded engine never deletes or configures one of the cluster's topics. */
  #offerChanges({ place, onCluster, cleanupHidden }: TopicState): void {
    const withheld = {
      produce: onCluster && this.dataset.clusterReadOnly !== undefined,
      setCleanup: place === "cluster" || cleanupHidden,
      deleteTopic: place === "cluster",
    };
    for (const [name, hidden] of Object.entries(withheld)) {
      this.querySelector(`[data-action=${name}]`)?.toggleAttribute("hidden", Boolean(hidden));
    }
  }

  #paintFacts(): void {
    const state = this.#state;
    const listed = this.#reading.overview?.topics.find(({ name }) => name === this.#name);
    const facts = state
      ? [recordsText(state), cleanupText(state)]
      : [listed && counted(listed.partitions, "partition")];
    const words = [...facts, listed && !listed.sources && "no stream reads it yet"].filter(Boolean).join(" · ");
    const mark = placeMark(listed ?? state ?? {});
    const links = listed ? sourceLinks(listed, this.#reading) : [];
    refill(find(this, ".topic-facts"), Object.assign(h("span", "", mark, words), { title: words }), ...links);
  }

  #produce({ id, compacted, onCluster }: TopicState): void {
    const browser = this.#browser as RecordBrowser;
    const tables = this.#reading.overview?.sources.filter((s) => s.topic === this.#name && s.kind === "table") ?? [];
    const keyedIn = [...tables.map(({ name }) => `the table ${name}`), ...(compacted ? ["this compacted topic"] : [])];
    produce({ topic: this.#name, id, onCluster, formats: browser.toolbar.formats, keyedIn }, async (at) => {
      await this.#refresh();
      browser.showNewest();
      if (at.offset < 0) return toast(`Wrote to partition ${at.partition}, where the record cannot be read yet`);
      toast(`Wrote offset ${at.offset} of partition ${at.partition}`, {
        label: "Show",
        run: () => browser.showRecord(at),
      });
    });
  }
}
