// Which of a result's windows are over, for a panel that has the clock as well as the rows.
import { type Windows, windowsOf } from "../chart/windows";
import type { Header, Row } from "../live/messages";

/** Rows of a window can still come this long after its end: ksqlDB holds updates back for two seconds. */
const stragglersMs = 10_000;
/** So many of the rows that changed last tell whether a stream's own clock runs ahead. */
const witnesses = 5;

export interface TimedWindows extends Windows {
  /** Reports whether a later window has closed too, whether or not it had rows. */
  isPast(row: Row): boolean;
}

/** When the rows were last known to be all that there are, and whether any had come shortly before. */
export interface Moment {
  at: number;
  lastAt: number;
  /** Records may be waiting, so silence proves nothing. */
  behind: boolean;
}

/** rows has the one that changed last at its end. */
export function timedWindowsOf(header: Header, rows: Row[], { at, lastAt, behind }: Moment): TimedWindows | undefined {
  const plain = windowsOf(header, rows);
  if (!plain) return undefined;
  const { startOf, endOf } = plain;
  const gap = header.sessionGap ?? 0;
  // A stray record from the future must not close the present window.
  const isAhead = (row: Row) => startOf(row) > at + stragglersMs;
  const last = rows.slice(-witnesses);
  const counted = 2 * last.filter(isAhead).length > last.length ? rows : rows.filter((row) => !isAhead(row));
  const streamTime = counted.reduce((most, row) => Math.max(most, (gap ? endOf : startOf)(row)), 0);
  const drained = !behind && at - lastAt > stragglersMs;
  const closedBy = Math.max(streamTime, drained ? at - stragglersMs : 0);
  const lengthOf = (row: Row) => gap || endOf(row) - startOf(row);
  // Without its length, all that tells of a window's end is the start of a later one.
  const isOpen = (row: Row) => (lengthOf(row) > 0 ? endOf(row) + gap > closedBy : startOf(row) >= streamTime);
  return {
    startOf,
    endOf,
    regular: plain.regular && !gap,
    stateOf(row) {
      if (plain.stateOf(row) === "partial") return "partial";
      return !header.final && isOpen(row) ? "open" : undefined;
    },
    // A final window comes only with a later record, so it is given another length to do that in.
    isPast: (row) => lengthOf(row) > 0 && endOf(row) + gap + (header.final ? 2 : 1) * lengthOf(row) <= closedBy,
  };
}
