export function highlighted(text: string): string[] {
  return [text];
}
