export function clamp(n: number, least: number, most: number): number {
  return Math.max(least, Math.min(n, most));
}
