/** Cuts byte streams into messages. Both parsers take chunks that end anywhere, and work in linear time. */
import { platform } from "#platform";

const LF = 0x0a;
const CR = 0x0d;
const BYTE_ORDER_MARK = "\uFEFF";

/** Bytes that wait for the rest of their message. */
export class Pending {
  size = 0;
  private chunks: Uint8Array[] = [];

  add(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    this.size += chunk.length;
  }

  /** Everything so far and then `chunk[start, end)`, as text. Leaves nothing behind. */
  take(chunk?: Uint8Array, start = 0, end = 0): string {
    if (this.size === 0) return chunk ? platform.text(chunk, start, end) : "";
    if (chunk) this.add(chunk.subarray(start, end));
    const { chunks, size } = this;
    this.chunks = [];
    this.size = 0;
    return platform.text(chunks.length === 1 ? chunks[0]! : concat(chunks, size), 0, size);
  }
}

function concat(chunks: Uint8Array[], size: number): Uint8Array {
  const whole = new Uint8Array(size);
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export function withoutByteOrderMark(text: string): string {
  return text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text;
}

/** One message a line. Blank lines are skipped. */
export class LineParser {
  private readonly pending = new Pending();

  constructor(
    private readonly limit: number,
    private readonly onLine: (line: string) => void,
  ) {}

  get pendingBytes(): number {
    return this.pending.size;
  }

  /** Returns false once a line passes the limit. */
  feed(chunk: Uint8Array): boolean {
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      if (this.pending.size + end - start > this.limit) return false;
      this.emit(this.pending.take(chunk, start, end));
      start = end + 1;
    }
    if (start < chunk.length) this.pending.add(chunk.subarray(start));
    return this.pending.size <= this.limit;
  }

  /** Gives up a last line that has no line end. */
  flush(): void {
    this.emit(this.pending.take());
  }

  private emit(raw: string): void {
    const line = withoutByteOrderMark(raw.endsWith("\r") ? raw.slice(0, -1) : raw);
    if (line !== "") this.onLine(line);
  }
}

/** Where a stream of events can be resumed, and how long the server wants the client to wait first. */
export interface EventPosition {
  lastEventId: string;
  retryMs: number | undefined;
}

/** Server-sent events, as the HTML standard defines them. */
export class EventParser {
  private readonly pending = new Pending();
  private data: string | undefined;
  private dataBytes = 0;
  private type = "";
  private id: string | undefined;
  private afterCr = false;
  private atStart = true;

  constructor(
    private readonly limit: number,
    private readonly onMessage: (data: string) => void,
    private readonly position: EventPosition,
    private readonly onOther?: (type: string, data: string) => void,
  ) {}

  /** Returns false once an event passes the limit. */
  feed(chunk: Uint8Array): boolean {
    if (chunk.length === 0) return true;
    let start = this.afterCr && chunk[0] === LF ? 1 : 0;
    this.afterCr = chunk[chunk.length - 1] === CR;
    let cr = chunk.indexOf(CR, start);
    let lf = chunk.indexOf(LF, start);
    while (cr !== -1 || lf !== -1) {
      const end = cr === -1 || (lf !== -1 && lf < cr) ? lf : cr;
      const bytes = this.pending.size + end - start;
      if (this.dataBytes + bytes > this.limit) return false;
      this.readLine(this.pending.take(chunk, start, end), bytes);
      start = end === cr && lf === cr + 1 ? end + 2 : end + 1;
      if (cr !== -1 && cr < start) cr = chunk.indexOf(CR, start);
      if (lf !== -1 && lf < start) lf = chunk.indexOf(LF, start);
    }
    if (start < chunk.length) this.pending.add(chunk.subarray(start));
    return this.dataBytes + this.pending.size <= this.limit;
  }

  private readLine(raw: string, bytes: number): void {
    const line = this.atStart ? withoutByteOrderMark(raw) : raw;
    this.atStart = false;
    if (line === "") return this.dispatch();
    const colon = line.indexOf(":");
    const field = colon === -1 ? line : line.slice(0, colon);
    const value = colon === -1 ? "" : line.slice(line[colon + 1] === " " ? colon + 2 : colon + 1);
    if (field === "event") this.type = value;
    if (field === "id" && !value.includes("\0")) this.id = value;
    if (field === "retry" && /^\d+$/.test(value)) this.position.retryMs = Number(value);
    if (field === "data") {
      this.data = this.data === undefined ? value : `${this.data}\n${value}`;
      this.dataBytes += bytes;
    }
  }

  private dispatch(): void {
    const { data, type } = this;
    this.data = undefined;
    this.dataBytes = 0;
    this.type = "";
    if (this.id !== undefined) this.position.lastEventId = this.id;
    if (!data) return;
    if (type === "" || type === "message") this.onMessage(data);
    else this.onOther?.(type, data);
  }
}
