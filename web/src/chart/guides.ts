// What a plot on a screen has beside its series: its limits, and the times in which it saw nothing.
import { write } from "./canvas";
import type { Frame } from "./marks";
import type { Scene } from "./scene";

const narrowestGap = 2;
const labelWidth = 28;

export function drawGuides({ context, along, down }: Frame, { theme, x, y, gaps = [], limits = [] }: Scene): void {
  const [top, bottom] = [down(y.length), down(0)];
  for (const [from, to] of x ? [] : gaps) {
    const [left, width] = [along(from), Math.max(narrowestGap, along(to) - along(from))];
    context.fillStyle = theme.gap;
    context.globalAlpha = 0.18;
    context.fillRect(left, top, width, bottom - top);
    context.globalAlpha = 1;
    const pen = { font: theme.font(11), colour: theme.gap, align: "center" as const };
    write(context, "Gap", left + width / 2, width < labelWidth ? top - 8 : top + 10, pen);
  }
  context.strokeStyle = theme.tick;
  context.lineWidth = 1;
  context.setLineDash([4, 4]);
  for (const place of limits.map((limit) => y.placeOf(limit)).filter((place) => place >= 0 && place <= y.length)) {
    context.stroke(new Path2D(`M${along(-Number.MAX_SAFE_INTEGER)} ${down(place)}H${along(Number.MAX_SAFE_INTEGER)}`));
  }
}
