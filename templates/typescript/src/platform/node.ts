import { setMaxListeners } from "node:events";
import type { Platform } from "./platform.js";

// Each transport is loaded when it is first used, which keeps start-up short.
export const platform: Platform = {
  text(bytes, start, end) {
    const buffer = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    return buffer.toString("utf8", start, end);
  },

  allowManyListeners: (signal) => setMaxListeners(0, signal),

  async httpClient(url, settings) {
    const { UndiciClient } = await import("./undici.js");
    return new UndiciClient(url, settings);
  },

  async stdio(command, settings) {
    const { StdioWire } = await import("./stdio.js");
    return (receiver, callbacks) => new StdioWire(command, settings, receiver, callbacks);
  },
};
