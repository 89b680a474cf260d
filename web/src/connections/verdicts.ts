import { jsonLines, messageOf } from "../api";
import { fill, h, icon, setText } from "../dom";

/** As in server/cluster/check.go. */
interface Verdict {
  part: string;
  problem?: string;
  title: string;
  detail?: string;
  advice?: string;
}

/** Where a part's verdict goes, and what to call the part there. */
export interface Slot {
  part: string;
  element: Element;
  label?: string;
}

/** Runs a connection's tests, one round at a time. Its button is Cancel meanwhile. */
export class Tests {
  readonly #button: HTMLElement;
  #round?: AbortController;

  constructor(button: HTMLElement) {
    this.#button = button;
  }

  get running(): boolean {
    return this.#round !== undefined;
  }

  /** Reports whether there was a round to cancel. */
  cancel(): boolean {
    this.#round?.abort();
    return this.running;
  }

  /** Resolves to whether every part works. It fails only if the request is refused. */
  async run(slots: Slot[], start: (signal: AbortSignal) => Promise<Response>): Promise<boolean> {
    const round = new AbortController();
    const waiting = new Set(slots);
    const began = Date.now();
    const tick = () => {
      for (const slot of waiting) showWaiting(slot, Math.round((Date.now() - began) / 1000));
    };
    const timer = setInterval(tick, 1000);
    let [works, ending] = [true, "The workbench stopped answering."];
    this.#round = round;
    setText(this.#button, "Cancel");
    tick();
    try {
      for await (const verdict of jsonLines<Verdict>(await start(round.signal))) {
        const slot = slots.find(({ part }) => part === verdict.part);
        if (slot) show(slot, verdict.problem ? "danger" : "ok", verdict);
        if (slot) waiting.delete(slot);
        works &&= !verdict.problem;
      }
    } catch (error) {
      ending = messageOf(error);
      if (!round.signal.aborted) throw error;
    } finally {
      clearInterval(timer);
      this.#round = undefined;
      setText(this.#button, "Test");
      const untested = round.signal.aborted ? { title: "Cancelled" } : { title: "Not tested", advice: ending };
      for (const slot of waiting) show(slot, "dim", untested);
    }
    return works && waiting.size === 0;
  }
}

const signs = { ok: "circle-check", danger: "circle-x", dim: "circle-dashed" } as const;

function show({ element, label }: Slot, tone: keyof typeof signs, { title, detail, advice }: Omit<Verdict, "part">) {
  const words = [
    h("b", "", label && `${label}: `, title),
    advice && h("p", "", advice),
    detail && h("p", "meta", detail),
  ];
  fill(element, h("div", "verdict", icon(signs[tone], tone), h("div", "", ...words)));
}

/** Only the seconds change, and they are no news to a screen reader. */
function showWaiting(slot: Slot, seconds: number): void {
  if (seconds === 0) {
    const clock = h("span", "meta num");
    clock.ariaHidden = "true";
    const words = h("div", "", slot.label && `${slot.label}: `, "Testing ", clock);
    fill(slot.element, h("div", "verdict", icon("loader-circle", "dim"), words));
  }
  const clock = slot.element.querySelector(".num");
  if (clock && seconds > 0) setText(clock, `${seconds} s`);
}
