import { randomUUID } from "node:crypto";
import type { Session } from "./session.ts";

/** Legacy HTTP sessions. Past the limit, the one that has been idle longest ends. */
export class Sessions {
  private readonly entries = new Map<string, { session: Session; caller: string | undefined }>();

  constructor(private readonly limit: number) {}

  add(session: Session, caller: string | undefined): string {
    if (this.entries.size >= this.limit) this.end(this.entries.keys().next().value!);
    const id = randomUUID();
    this.entries.set(id, { session, caller });
    return id;
  }

  /** A session is there only for the caller who opened it. */
  get(id: string, caller: string | undefined): Session | undefined {
    const entry = this.entries.get(id);
    if (!entry || entry.caller !== caller) return undefined;
    this.entries.delete(id);
    this.entries.set(id, entry);
    return entry.session;
  }

  end(id: string): void {
    this.entries.get(id)?.session.end();
    this.entries.delete(id);
  }
}
