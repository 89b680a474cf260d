import { clamp } from "../clamp";

/** The row of the headings. */
export const headings = -1;

export interface Place {
  row: number;
  column: number;
}

/** The cursor, and the rectangle between it and where the selecting began. */
export class Selection {
  cursor: Place = { row: headings, column: 0 };
  #anchor = this.cursor;

  /** A cursor among the headings selects no value. */
  get empty(): boolean {
    return this.last.row === headings;
  }

  get first(): Place {
    return this.#corner(Math.min);
  }

  get last(): Place {
    return this.#corner(Math.max);
  }

  moveTo(place: Place, extend = false): void {
    this.cursor = place;
    if (!extend) this.#anchor = place;
  }

  /** Selects from the headings down to a place, and leaves the cursor at the start. */
  selectAll(last: Place): void {
    this.#anchor = last;
    this.cursor = { row: headings, column: 0 };
  }

  clear(): void {
    this.moveTo({ row: headings, column: this.cursor.column });
  }

  covers(row: number, column: number): boolean {
    const { first, last } = this;
    return row >= first.row && row <= last.row && column >= first.column && column <= last.column;
  }

  #corner(pick: (a: number, b: number) => number): Place {
    return { row: pick(this.#anchor.row, this.cursor.row), column: pick(this.#anchor.column, this.cursor.column) };
  }
}

/** What a key needs to know of the grid. */
export interface Extent {
  last: Place;
  /** The first row in view, and how many are. */
  top: number;
  page: number;
}

/** Where a key takes the cursor, if it is a key that moves it. With far, it goes to the edge. */
export function destination({ row, column }: Place, key: string, far: boolean, extent: Extent): Place | undefined {
  const { last, top, page } = extent;
  const moves: Record<string, [number, number]> = {
    ArrowUp: [far ? 0 : row - 1, column],
    ArrowDown: [far ? last.row : row === headings ? top : row + 1, column],
    ArrowLeft: [row, far ? 0 : column - 1],
    ArrowRight: [row, far ? last.column : column + 1],
    PageUp: [Math.max(0, row - page), column],
    PageDown: [row + page, column],
    Home: [far ? 0 : row, 0],
    End: [far ? last.row : row, last.column],
  };
  const to = moves[key];
  return to && { row: clamp(to[0], headings, last.row), column: clamp(to[1], 0, last.column) };
}
