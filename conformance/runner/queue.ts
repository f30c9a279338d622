import { Mismatch } from "./match.ts";

/** Only a client that is stuck takes this long, so no passing case depends on it. */
const PATIENCE_MS = 20_000;

export async function patiently<Value>(what: string, promise: Promise<Value>): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const stuck = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Mismatch(`waited ${PATIENCE_MS / 1000} s for ${what}`)), PATIENCE_MS);
  });
  try {
    return await Promise.race([promise, stuck]);
  } finally {
    clearTimeout(timer);
  }
}

/** Things that have happened and that no step has claimed yet. It has one reader. */
export class Queue<Item> {
  readonly items: Item[] = [];
  private wake: (() => void) | undefined;

  push(item: Item): void {
    this.items.push(item);
    this.wake?.();
  }

  async next(what: string): Promise<Item> {
    if (this.items.length === 0) await patiently(what, new Promise<void>((resolve) => (this.wake = resolve)));
    return this.items.shift()!;
  }
}
