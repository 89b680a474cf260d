import type { Output } from "../results/host";

/**
 * Resolves to the prose that makes a cell's present result its expected one. below is the text of the prose cell
 * under it, if there is one: an expect table at its start is replaced, and the rest is kept.
 * It fails with a sentence for the user if the result cannot be pinned.
 */
export async function pinnedProse(_outputs: Output[], _below = ""): Promise<string> {
  throw new Error("There is no result to pin.");
}
