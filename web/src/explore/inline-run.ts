import { h } from "../dom";
import type { Attrs, Output } from "../results/host";
import { Runner } from "../results/runner";
import { confirm, type Question } from "../shell/confirm";
import { explorer } from "./explorer";
import { sendToNotebook } from "./to-notebook";

/** Runs statements that a page has written, with a cell's results, questions and history. */
export class InlineRun extends EventTarget {
  readonly element = h("div", "output");
  readonly #runner: Runner;
  #attrs: Attrs = {};

  /** name is for downloads and new notebooks. It dispatches "state" when a run starts, goes live or ends. */
  constructor(name: string) {
    super();
    this.#runner = new Runner(this.element, {
      socket: explorer().socket,
      noun: "statement",
      params: () => [],
      above: () => [],
      started() {},
      changed: () => this.dispatchEvent(new Event("state")),
      attrs: () => this.#attrs,
      setAttrs: (changes) => Object.assign(this.#attrs, changes),
      fileStem: () => name,
      reveal() {},
      underline() {},
      fixFor: async () => undefined,
      addBelow: (text) => sendToNotebook(name, [{ text }]),
    });
  }

  get active(): boolean {
    return this.#runner.active;
  }

  /** Resolves to whether all went well. attrs are as on a fence, such as `from`. */
  run(sql: string, attrs: Attrs = {}): Promise<boolean> {
    this.#attrs = { ...attrs };
    return this.#runner.run(sql);
  }

  /** Runs on a yes, and resolves to undefined on a no. The question names the connection, so a real cluster needs no second one. */
  async askAndRun(sql: string, question: Question): Promise<boolean | undefined> {
    const details = [...question.details, h("p", "meta", `On the connection ${explorer().connection}.`)];
    return (await confirm({ ...question, details })) ? this.#runner.run(sql, "", true) : undefined;
  }

  /** What each statement has given so far. */
  outputs(): Output[] {
    return this.#runner.outputs();
  }

  stop(): void {
    this.#runner.stop();
  }

  dispose(): void {
    this.#runner.abandon();
    this.element.remove();
  }
}
