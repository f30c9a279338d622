import type { Readable, Writable } from "node:stream";
import { DEFAULT_MAX_MESSAGE_BYTES } from "./gate.ts";
import { errorResponse } from "./message.ts";
import type { Server } from "./server.ts";
import { StreamEndpoint } from "./stream.ts";

/** Serves until the input ends and the requests that it brought are answered. */
export async function serveStdio(
  server: Server,
  input: Readable,
  output: Writable,
  maxLineBytes = DEFAULT_MAX_MESSAGE_BYTES,
): Promise<void> {
  const endpoint = new StreamEndpoint(server, (text) => output.write(`${text}\n`));
  output.on("error", () => endpoint.session.end());
  const tooLong = server.protocol.error("invalidRequest", `A line is longer than ${maxLineBytes} bytes`);
  const running = new Set<Promise<void>>();
  for await (const line of readLines(input, maxLineBytes)) {
    if (line === undefined) endpoint.send(errorResponse(undefined, tooLong));
    if (!line?.trim()) continue;
    const handled: Promise<void> = endpoint.handle(line).finally(() => running.delete(handled));
    running.add(handled);
  }
  endpoint.session.endInput();
  await Promise.all(running);
  endpoint.session.end();
}

/** Yields each line, or `undefined` in place of one that is too long. Such a line is never held in memory. */
async function* readLines(input: Readable, limit: number): AsyncGenerator<string | undefined> {
  let pieces: Buffer[] = [];
  let size = 0;
  const add = (piece: Buffer): void => {
    size += piece.length;
    if (size <= limit) pieces.push(piece);
  };
  const take = (): string | undefined => {
    const line = size > limit ? undefined : new TextDecoder().decode(Buffer.concat(pieces));
    pieces = [];
    size = 0;
    return line;
  };
  for await (const chunk of input as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end !== -1; end = chunk.indexOf("\n", start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  yield take();
}
