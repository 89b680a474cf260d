// Text on a canvas.

const ruler = new OffscreenCanvas(0, 0).getContext("2d") as OffscreenCanvasRenderingContext2D;

export function widthOf(text: string, font: string): number {
  ruler.font = font;
  return Math.ceil(ruler.measureText(text).width);
}

export function widest(texts: string[], font: string): number {
  return Math.max(0, ...texts.map((text) => widthOf(text, font)));
}

/** Cuts the middle out of a text until it fits, since names often differ only at their ends. */
export function clipped(text: string, font: string, width: number): string {
  const letters = [...text];
  let shown = text;
  for (let kept = letters.length - 1; kept > 1 && widthOf(shown, font) > width; kept--) {
    shown = `${letters.slice(0, Math.ceil(kept / 2)).join("")}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
  }
  return shown;
}

export interface Pen {
  font: string;
  colour: string;
  align?: CanvasTextAlign;
}

/** y is the middle of the line. */
export function write(context: CanvasRenderingContext2D, text: string, x: number, y: number, pen: Pen): void {
  context.font = pen.font;
  context.fillStyle = pen.colour;
  context.textAlign = pen.align ?? "left";
  context.textBaseline = "middle";
  context.fillText(text, x, y);
}
