import type { NewCell } from "../explore/to-notebook";
import type { Profile } from "./wire";

/** The statement and a query of what it creates, unless there is none that would be accepted. */
export function cellsOf({ statement, select, problem }: Profile): NewCell[] | undefined {
  return problem || !select ? undefined : [{ text: statement }, { text: select, attrs: { from: "earliest" } }];
}
