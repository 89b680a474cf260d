/** A queue of fixed capacity, with constant-time access by position. */
export class Ring<Item> {
  readonly #slots: (Item | undefined)[] = [];
  readonly #capacity: number;
  #head = 0;
  #length = 0;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  get length(): number {
    return this.#length;
  }

  get full(): boolean {
    return this.#length === this.#capacity;
  }

  /** Position 0 is the oldest item. */
  at(position: number): Item | undefined {
    return position >= 0 && position < this.#length ? this.#slots[this.#slot(position)] : undefined;
  }

  /** The ring must not be full. */
  push(item: Item): void {
    this.#slots[this.#slot(this.#length++)] = item;
  }

  /** The ring must not be empty. */
  shift(): Item {
    const oldest = this.#slots[this.#head] as Item;
    this.#slots[this.#head] = undefined;
    this.#head = this.#slot(1);
    this.#length--;
    return oldest;
  }

  #slot(position: number): number {
    return (this.#head + position) % this.#capacity;
  }
}
