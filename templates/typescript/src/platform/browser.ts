import { FetchClient } from "../fetch.js";
import * as messages from "../generated/messages.js";
import type { Platform } from "./platform.js";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export const platform: Platform = {
  text: (bytes, start, end) => decoder.decode(bytes.subarray(start, end)),

  allowManyListeners() {},

  async httpClient(_, settings) {
    const unusable = (["caFile", "certFile", "keyFile", "proxy"] as const).find((name) => settings[name] !== undefined);
    if (unusable) throw messages.notAvailable(unusable, "the browser decides this");
    return new FetchClient((input, init) => fetch(input, init));
  },

  async stdio() {
    throw messages.notAvailable("A command", "a browser cannot start a process");
  },
};
