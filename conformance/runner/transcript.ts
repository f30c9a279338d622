export interface Entry {
  from: "client" | "server";
  text: string;
}

const MAX_SHOWN = 1500;
const MAX_ENTRIES = 200;

/** The end of what crossed the wire in one case. */
export class Transcript {
  readonly entries: Entry[] = [];

  add(from: Entry["from"], data: string | Buffer): void {
    this.entries.push({ from, text: shorten(`${data}`.trimEnd()) });
    if (this.entries.length > MAX_ENTRIES) this.entries.shift();
  }
}

export function shorten(text: string): string {
  return text.length <= MAX_SHOWN ? text : `${text.slice(0, MAX_SHOWN)}… (${text.length} characters)`;
}
