// What a check has to say: faults with the buttons that settle them, and notes.
import { button, type Child, h, icon } from "../dom";
import { count, counted } from "../format";
import { notice } from "../notice";
import type { Fault, Fix, Refusal } from "./messages";

const shownFaults = 4;

export function faultViews({ faults, badRows = 0 }: Refusal, apply: (fix: Fix) => void): Child[] {
  const all = faults ?? [];
  const views = all.slice(0, shownFaults).map((fault) => {
    const buttons = (fault.fixes ?? []).map((fix) => button("btn small", () => apply(fix), fix.means));
    const place = placeOf(fault);
    const view = notice("error", {
      title: place ? `${place}: ${fault.cause}` : capital(fault.cause),
      action: buttons.length > 0 && h("div", "row", ...buttons),
    });
    view.role = null; // The list as a whole is announced.
    return view;
  });
  const total = `${badRows >= 1000 ? "At least " : ""}${counted(badRows, "row")} cannot be read.`;
  return [...views, badRows > views.length && h("p", "meta", total)];
}

export function noteViews(notes?: string[] | null): Child[] {
  return (notes ?? []).map((note) => h("p", "note", icon("info"), note));
}

function placeOf({ line, row, column }: Fault): string {
  return [line && `Line ${count(line)}`, row && `row ${count(row)}`, column].filter(Boolean).join(", ");
}

/** Sentences from Go start in lower case. */
export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
