/** A hash table whose keys are three integers. A `Map` would need a string for each, which takes half a run's time. */
export class Triples<Value> {
  /** By each key's number. */
  readonly values: (Value | undefined)[] = [];
  /** Four integers for each slot: the key, and one more than its number. At most half are taken. */
  private slots = new Int32Array(4 * 256);

  /** Keys are numbered from 0, in the order in which they are first asked for. */
  numberOf(a: number, b: number, c: number): number {
    const at = this.slotOf(a, b, c);
    if (this.slots[at + 3] !== 0) return this.slots[at + 3]! - 1;
    const count = this.values.push(undefined);
    this.fill(at, a, b, c, count);
    if (8 * count > this.slots.length) this.grow();
    return count - 1;
  }

  /** The slot that holds the key, or the free one where it belongs. */
  private slotOf(a: number, b: number, c: number): number {
    const { slots } = this;
    const hash = Math.imul(a, 0x9e3779b1) + Math.imul(b, 0x85ebca6b) + Math.imul(c, 0xc2b2ae35);
    for (let at = (hash ^ (hash >>> 15)) << 2; ; at += 4) {
      at &= slots.length - 1;
      if (slots[at + 3] === 0 || (slots[at] === a && slots[at + 1] === b && slots[at + 2] === c)) return at;
    }
  }

  private fill(at: number, a: number, b: number, c: number, count: number): void {
    this.slots[at] = a;
    this.slots[at + 1] = b;
    this.slots[at + 2] = c;
    this.slots[at + 3] = count;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += 4) {
      const [a, b, c, count] = [old[at]!, old[at + 1]!, old[at + 2]!, old[at + 3]!];
      if (count !== 0) this.fill(this.slotOf(a, b, c), a, b, c, count);
    }
  }
}
