// What a panel says under its values. The most pressing comes first, since a small one has room for two lines.
import { h, icon } from "../dom";
import { counted } from "../format";
import { remedyOf } from "./blank";
import type { Content } from "./content";
import type { QueryPanel } from "./query-panel";
import { caveatsOf } from "./standing";

/** notes are those of the panel's body. */
export function footOf(panel: QueryPanel, content: Content | undefined, notes: string[], now: number): HTMLElement[] {
  const { channel, alarm, standing, part } = panel;
  const kept = `the last ${counted(channel.shown?.size ?? 0, "row")} to change are kept.`;
  const rangeIsIdle =
    part.attrs.range && content && !content.timeOf && (content.showsRows || content.spec.view !== "number");
  const texts = [
    standing.sentence,
    ...caveatsOf(channel, now),
    ...notes,
    content?.lacks === "past" && `Only ${kept}`,
    rangeIsIdle && "The range does not apply: these rows have no window or time.",
    part.omitted && `This is the last of the cell's ${part.omitted + 1} SELECTs.`,
  ];
  return [
    channel.status.phase === "failed" && content && h("span", "danger", channel.status.message, " ", remedyOf(panel)),
    alarm && h("b", "alarm", icon("triangle-alert"), `${alarm.words}.`),
    content?.lacks === "present" && h("b", "warn", `Incomplete: only ${kept}`),
    ...texts.map((text) => text && h("span", "", text)),
  ].filter((element) => element instanceof HTMLElement);
}
