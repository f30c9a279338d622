import { describe, expect, test } from "vitest";
import { LANGUAGES } from "../generator/languages.ts";
import { EVERYTHING, fixture, sextet, startServer } from "./helpers.ts";

const MODERN = fixture("modern-server.js");

const SERVERS = {
  "server-everything on stdio": async () => ["--", process.execPath, EVERYTHING, "stdio"],
  "server-everything on HTTP": async () => [
    "--url",
    await startServer("--import", fixture("on-loopback.js"), EVERYTHING, "streamableHttp"),
  ],
  "an official modern server on stdio": async () => ["--", process.execPath, MODERN, "stdio"],
  "an official modern server on HTTP": async () => ["--url", await startServer(MODERN, "http")],
};

describe.each(LANGUAGES)("%s", (language) => {
  test.each(Object.keys(SERVERS))("lists and calls %s", async (name) => {
    const server = await SERVERS[name]();
    const list = await sextet("list", "--lang", language, ...server);
    expect(list.exitCode, list.stderr).toBe(0);
    expect(JSON.parse(list.stdout).find((tool) => tool.name === "echo").inputSchema.required).toEqual(["message"]);

    const call = await sextet("call", "--lang", language, "--tool", "echo", "--args", '{"message":"héllo"}', ...server);
    expect(call.exitCode, call.stderr).toBe(0);
    expect(JSON.parse(call.stdout).content).toEqual([{ type: "text", text: "Echo: héllo" }]);
  });
});
