// Charts as images for a page that stands alone: in light colours, with a title and the chart's notes.
import { h } from "../dom";
import type { Picture } from "../results/host";
import { clipped, widest, write } from "./canvas";
import { extentsOf } from "./item-views";
import type { Item, Itemized } from "./items";
import { Plot } from "./plot";
import { figureOf } from "./sample";
import { describe, plotHeight, type Scene, titleOf } from "./scene";
import type { Spec } from "./spec";
import { colourOf, type Theme } from "./theme";

export const pictureWidth = 960;
const margin = 16;
const titleHeight = 32;
const noteHeight = 18;
const itemHeight = 26;

export function plotPicture(scene: Scene, notes: string[]): Picture {
  const plot = new Plot(h("div"));
  const canvas = plot.draw(scene);
  const dataUrl = framed(scene.theme, titleOf(scene.spec), notes, plotHeight, (context) =>
    context.drawImage(canvas, 0, 0, pictureWidth, plotHeight),
  );
  plot.clear();
  return { kind: "image", dataUrl, alt: [describe(scene), ...notes].join(" ") };
}

/** One number needs no image. Several are listed as bars are, without the bars. */
export function itemsPicture({ items, notes }: Itemized, spec: Spec, slots: number[], theme: Theme): Picture {
  const [only] = items;
  if (spec.view === "number" && only && items.length === 1) {
    return { kind: "number", label: [only.label, ...notes].join(" · "), text: figureOf(only.point) };
  }
  const dataUrl = framed(theme, titleOf(spec), notes, items.length * itemHeight + 8, (context) =>
    drawItems(context, items, theme, spec.view === "bar" ? slots : undefined),
  );
  const values = items.map(({ label, point }) => `${label}: ${figureOf(point)}`).join("; ");
  return { kind: "image", dataUrl, alt: [`${titleOf(spec)}.`, `${values}.`, ...notes].join(" ") };
}

function drawItems(context: CanvasRenderingContext2D, items: Item[], theme: Theme, slots?: number[]): void {
  const name = { font: theme.font(12), colour: theme.label };
  const value = { font: theme.font(slots ? 12 : 18, 600), colour: theme.value, align: "right" as const };
  const labels = items.map(({ label }) => clipped(label, name.font, pictureWidth / 3));
  const figures = items.map(({ point }) => figureOf(point));
  const left = 2 * margin + widest(labels, name.font);
  const valueWidth = widest(figures, value.font);
  const room = slots ? pictureWidth - left - valueWidth - 2 * margin : 0;
  for (const [i, { start, length }] of extentsOf(items).entries()) {
    const [y, { point }] = [(i + 0.5) * itemHeight, items[i] as Item];
    write(context, labels[i] as string, margin, y, name);
    write(context, figures[i] as string, left + room + margin + valueWidth, y, value);
    if (!slots || point.y === null) continue;
    context.fillStyle = colourOf(theme, slots[i] as number);
    context.fillRect(left + start * room, y - 6, Math.max(1, length * room), 12);
  }
}

type Painter = (context: CanvasRenderingContext2D) => void;

function framed(theme: Theme, title: string, notes: string[], height: number, paint: Painter): string {
  const canvas = h("canvas");
  canvas.width = pictureWidth * devicePixelRatio;
  canvas.height = (titleHeight + height + notes.length * noteHeight + margin / 2) * devicePixelRatio;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.fillStyle = theme.card;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(devicePixelRatio, devicePixelRatio);
  write(context, title, margin, 20, { font: theme.font(13, 600), colour: theme.value });
  context.translate(0, titleHeight);
  paint(context);
  for (const [i, note] of notes.entries()) {
    write(context, note, margin, height + (i + 0.5) * noteHeight, { font: theme.font(12), colour: theme.tick });
  }
  return canvas.toDataURL();
}
