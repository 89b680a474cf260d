// What server/describe.go sends.
import type { IconName } from "../icons";

/** What running a SQL cell would do. */
export interface Description {
  kinds: { label: string; icon: IconName }[];
  effect: string;
  hasPlan?: boolean;
  /** Where its push query starts unless the cell says otherwise. Absent if it has none. */
  defaultFrom?: string;
  onTable?: boolean;
  reads?: Reads;
}

/** What a push query or PRINT reads. */
export interface Reads {
  sources?: string[];
  topic?: string;
}
