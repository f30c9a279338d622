import { describe, expect, onTestFinished, test } from "vitest";
import { Driver } from "../conformance/runner/driver.ts";
import { LANGUAGES } from "../generator/languages.ts";
import { Workspace } from "../toolchains/workspace.ts";
import { EVERYTHING, fixture, sextet, startServer } from "./helpers.ts";

const MODERN = fixture("modern-server.js");
const PATIENCE = { timeout: 20_000 };

const EVERYTHING_SERVERS = {
  "server-everything on stdio": async () => ({ command: process.execPath, args: [EVERYTHING, "stdio"] }),
  "server-everything on HTTP": async () => ({
    url: await startServer("--import", fixture("on-loopback.js"), EVERYTHING, "streamableHttp"),
  }),
};
const MODERN_SERVERS = {
  "an official modern server on stdio": async () => ({ command: process.execPath, args: [MODERN, "stdio"] }),
  "an official modern server on HTTP": async () => ({ url: await startServer(MODERN, "http") }),
};
const SERVERS = { ...EVERYTHING_SERVERS, ...MODERN_SERVERS };

/** A client that answers every form with the name Ada, and keeps what its callbacks get. */
async function connect(language, endpoint) {
  const [main] = Object.values(await new Workspace(language).drivers());
  const driver = new Driver(main, JSON.parse);
  onTestFinished(() => driver.stop());
  const seen = { onProgress: [], onResourceUpdated: [], onWarning: [], elicitation: [] };
  const listener = (event, value, ask) => {
    seen[event]?.push(value);
    if (event === "elicitation")
      driver.send({ op: "answer", ask, result: { action: "accept", content: { name: "Ada" } } });
  };
  const client = driver.newClient(listener);
  const perform = async (order) => {
    const { result, error } = await driver.send({ client, ...order }, listener).outcome;
    expect(error).toBeUndefined();
    return result;
  };
  const callbacks = ["onResourceUpdated", "onWarning"];
  await perform({ op: "connect", endpoint, options: {}, callbacks, handlers: ["elicitation"] });
  const call = (method, params) => perform({ op: "call", method, params, options: { progress: true } });
  const tool = async (name, args = {}) => JSON.stringify((await call("callTool", { name, arguments: args })).content);
  return { call, tool, seen };
}

describe.each(LANGUAGES)("%s", (language) => {
  test.each(Object.keys(SERVERS))("lists and calls %s", async (name) => {
    const { url, command, args } = await SERVERS[name]();
    const server = url ? ["--url", url] : ["--", command, ...args];
    const list = await sextet("list", "--lang", language, ...server);
    expect(list.exitCode, list.stderr).toBe(0);
    expect(JSON.parse(list.stdout).find((tool) => tool.name === "echo").inputSchema.required).toEqual(["message"]);

    const call = await sextet("call", "--lang", language, "--tool", "echo", "--args", '{"message":"héllo"}', ...server);
    expect(call.exitCode, call.stderr).toBe(0);
    expect(JSON.parse(call.stdout).content).toEqual([{ type: "text", text: "Echo: héllo" }]);
  });

  test.each(Object.keys(EVERYTHING_SERVERS))("gets progress, a form, a task and updates from %s", async (name) => {
    const { call, tool, seen } = await connect(language, await SERVERS[name]());
    await tool("trigger-long-running-operation", { duration: 0.1, steps: 2 });
    expect(seen.onProgress.map(({ progress }) => progress)).toEqual([1, 2]);

    expect(await tool("trigger-elicitation-request")).toMatch(/Name: Ada.*Favorite Integer: 42/);

    const uri = "demo://resource/dynamic/text/1";
    await call("subscribe", { uri });
    await tool("toggle-subscriber-updates");
    await expect.poll(() => seen.onResourceUpdated[0], PATIENCE).toMatchObject({ uri });

    expect(await tool("simulate-research-query", { topic: "owls" })).toMatch(/Research Report: owls/);
    expect(seen.onWarning).toEqual([]);
  });

  test.each(Object.keys(MODERN_SERVERS))("answers a round and listens to %s", async (name) => {
    const { call, tool, seen } = await connect(language, await SERVERS[name]());
    expect(await tool("welcome")).toMatch("Welcome, Ada");
    expect(seen.elicitation).toMatchObject([{ message: "Who is there?" }]);

    await call("subscribe", { uri: "note:///today" });
    await tool("touch");
    await expect.poll(() => seen.onResourceUpdated, PATIENCE).toMatchObject([{ uri: "note:///today" }]);
    expect(seen.onWarning).toEqual([]);
  });
});
