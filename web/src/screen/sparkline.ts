import type { Stretch } from "../chart/scene";
import type { Limit } from "./limits";

export interface Spot {
  x: number;
  y: number;
}

interface Marks {
  /** The present, to which a dotted line leads from the last spot. */
  until: number;
  gaps: Stretch[];
  limits: Limit[];
}

/** More spots than this cannot be seen. */
const maxSpots = 400;
const parts = ["limit", "line", "since", "last"] as const;

export function sparkline(): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("class", "sparkline");
  svg.setAttribute("viewBox", "0 0 100 100");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.ariaHidden = "true";
  for (const part of parts) svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("class", part);
  return svg;
}

/** The spots are in the order of time. */
export function drawSparkline(svg: SVGElement, spots: Spot[], marks: Marks): void {
  const paths = pathsOf(spots, marks);
  for (const [i, part] of parts.entries()) svg.children[i]?.setAttribute("d", paths[part] ?? "");
}

function pathsOf(all: Spot[], { until, gaps, limits }: Marks): { [Part in (typeof parts)[number]]?: string } {
  const stride = Math.ceil(all.length / maxSpots);
  const spots = all.filter((_, i) => (all.length - 1 - i) % stride === 0);
  const [first, last] = [spots[0], spots.at(-1)];
  if (!first || !last || first.x === last.x) return {};
  // However long the silence, the line keeps half of the room.
  const end = Math.min(Math.max(last.x, until), 2 * last.x - first.x);
  const [low, high] = [Math.min(...spots.map(({ y }) => y)), Math.max(...spots.map(({ y }) => y))];
  const down = (y: number) => (high > low ? 92 - (84 * (y - low)) / (high - low) : 50).toFixed(1);
  const at = ({ x, y }: Spot) => `${((100 * (x - first.x)) / (end - first.x)).toFixed(1)} ${down(y)}`;
  const afterGap = (i: number) =>
    gaps.some(([from, to]) => (spots[i - 1]?.x ?? to) < to && from < (spots[i]?.x ?? from));
  const bounds = limits.map(({ bound }) => Number(bound)).filter((bound) => bound >= low && bound <= high);
  return {
    limit: bounds.map((bound) => `M0 ${down(bound)}H100`).join(""),
    line: spots.map((spot, i) => `${i === 0 || afterGap(i) ? "M" : "L"}${at(spot)}`).join(""),
    since: `M${at(last)}H100`,
    last: `M${at(last)}h0`,
  };
}
