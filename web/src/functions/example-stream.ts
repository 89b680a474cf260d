import { request } from "../api";
import { fill, h } from "../dom";
import { highlight } from "../editor/ksql-language";
import { explorer } from "../explore/explorer";
import { InlineRun } from "../explore/inline-run";
import { anchor } from "../explore/parts";
import { toast } from "../toast";
import type { Stream } from "./reference";

/** The stream that examples select from, which is made only on a yes. It dispatches "change" when it comes or goes. */
export class ExampleStream extends EventTarget {
  readonly #note = h("p", "meta");
  readonly #creation = new InlineRun("examples");
  readonly element = h("div", "example-stream", this.#note, this.#creation.element);
  #stream?: Stream;

  update(stream: Stream): void {
    if (stream.exists === this.#stream?.exists) return;
    const first = this.#stream === undefined;
    this.#stream = stream;
    const { name, exists } = stream;
    const absent = explorer().readOnly
      ? " It is not there, and a read-only workbench cannot create it."
      : " It is not there yet: Run asks before creating it.";
    fill(
      this.#note,
      "KSQL has no SELECT without a FROM, so examples read the four rows of the stream ",
      exists ? anchor(explorer().link("sources", name), name) : h("code", "", name),
      ", in which N counts from 1.",
      !exists && absent,
    );
    if (first) this.dispatchEvent(new Event("change"));
    else void this.#tellEditors();
  }

  /** Editors check names against the catalog that the workbench last read, so it must read that again first. */
  async #tellEditors(): Promise<void> {
    await request("GET", explorer().route("catalog")).catch(() => {});
    this.dispatchEvent(new Event("change"));
  }

  /** The statements that must be run before an example can. */
  missing(): string[] {
    return this.#stream?.exists === false ? [this.#stream.setup] : [];
  }

  /** Resolves to whether the stream is there. */
  async ensure(): Promise<boolean> {
    const stream = this.#stream;
    if (!stream || stream.exists) return true;
    if (explorer().readOnly) {
      toast(`Examples need the stream ${stream.name}, which a read-only workbench cannot create.`);
      return false;
    }
    this.#creation.element.hidden = true;
    const created = await this.#creation.askAndRun(stream.setup, {
      title: `Create the stream ${stream.name}?`,
      details: [
        "Every example selects from it. This adds a topic with four records.",
        h("pre", "example-setup", ...highlight(stream.setup)),
      ],
      action: "Create it and run",
      harmless: true,
    });
    this.#creation.element.hidden = created !== false;
    if (created) this.update({ ...stream, exists: true });
    return created === true;
  }
}
