import { PassThrough, Readable } from "node:stream";
import { describe, expect, onTestFinished, test } from "vitest";
import { Protocol, serveCatalog, Server, serveStdio, textResult } from "../servers/reference/kit/index.ts";
import { createReferenceServer, listen } from "../servers/reference/reference.ts";

const protocol = new Protocol();
const VERSION = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";
const META = { [VERSION]: "2026-07-28", [CAPABILITIES]: {} };
const INITIALIZE = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };

async function start(options = {}, httpOptions = {}, server = createReferenceServer({ protocol, ...options })) {
  const { url, http } = await listen(server, 0, httpOptions);
  onTestFinished(() => void http.close().closeAllConnections());
  const post = async (body, headers = {}) => {
    const response = await fetch(url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json", ...headers },
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, text, ...(text && JSON.parse(text)) };
  };
  const legacy = (method, params, headers) => post(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }), headers);
  const modern = (method, params = {}, headers = {}) => {
    const mirrored = {
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
      ...(params.name && { "mcp-name": params.name }),
    };
    const sent = Object.entries({ ...mirrored, ...headers }).filter(([, value]) => value !== undefined);
    return legacy(method, { _meta: META, ...params }, Object.fromEntries(sent));
  };
  return { url, post, legacy, modern };
}

describe("the modern era", () => {
  test("every result fits the spec", async () => {
    const { modern } = await start({ ttlMs: 5000 });
    const calls = [
      ["server/discover"],
      ["tools/list"],
      ["prompts/list"],
      ["resources/templates/list"],
      ["tools/call", { name: "media" }],
    ];
    for (const [method, params] of calls) {
      const { result } = await modern(method, params);
      const { result: type, cacheable } = protocol.operation(method, "modern");
      expect(protocol.validate("modern", type, result)).toBeUndefined();
      expect(result.ttlMs).toBe(cacheable && 5000);
    }
  });

  test("lists are in the order of their names", async () => {
    const { result } = await (await start()).modern("tools/list");
    const names = result.tools.map(({ name }) => name);
    expect(names).toEqual(names.toSorted());
    expect(names).toContain("echo");
  });

  test.each([
    ["a missing method header", "tools/list", {}, { "mcp-method": undefined }, 400, -32020],
    ["a wrong version header", "tools/list", {}, { "mcp-protocol-version": "2025-11-25" }, 400, -32020],
    ["a wrong name header", "tools/call", { name: "echo" }, { "mcp-name": "add" }, 400, -32020],
    ["sloppy base64", "tools/call", { name: "echo" }, { "mcp-name": "=?base64?ZW!Nobw==?=" }, 400, -32020],
    ["no metadata", "tools/list", { _meta: undefined }, {}, 400, -32602],
    ["no capabilities", "tools/list", { _meta: { [VERSION]: "2026-07-28" } }, {}, 400, -32602],
    [
      "an unknown version",
      "tools/list",
      { _meta: { ...META, [VERSION]: "2031" } },
      { "mcp-protocol-version": "2031" },
      400,
      -32022,
    ],
    ["a legacy method", "ping", {}, {}, 404, -32601],
    ["an unknown cursor", "tools/list", { cursor: "x" }, {}, 400, -32602],
  ])("%s is refused", async (_, method, params, headers, status, code) => {
    expect(await (await start()).modern(method, params, headers)).toMatchObject({ status, error: { code } });
  });

  test("an extension needs both sides", async () => {
    const server = new Server({ protocol, info: { name: "test", version: "1" }, extensions: { "example/x": {} } });
    const run = (_, context) => textResult(context.requireExtension("example/x").mode);
    serveCatalog(server, { tools: [{ listing: { name: "x", inputSchema: { type: "object" } }, run }] });
    const { modern } = await start({}, {}, server);
    const extensions = { "example/x": { mode: "fast" } };
    expect(await modern("tools/call", { name: "x" })).toMatchObject({ status: 400, error: { code: -32021 } });
    const { result } = await modern("tools/call", { name: "x", _meta: { ...META, [CAPABILITIES]: { extensions } } });
    expect(result.content[0].text).toBe("fast");
  });
});

const byHeader = { authorize: ({ authorization }) => ({ caller: authorization ?? "nobody" }) };

describe("request state", () => {
  const _meta = { ...META, [CAPABILITIES]: { elicitation: { form: {} } } };
  const inputResponses = { name: { action: "accept", content: { name: "Ada", greeting: "Hi" } } };
  const welcome = { name: "welcome", arguments: { a: 1, b: 2 }, _meta };

  async function begin(options = {}) {
    const first = await start({ stateKey: "shared", authorization: byHeader, ...options });
    const { result } = await first.modern("tools/call", welcome);
    expect(result.resultType).toBe("input_required");
    return { ...welcome, inputResponses, requestState: result.requestState };
  }

  async function finish(params, { stateKey = "shared", headers = {} } = {}) {
    return (await start({ stateKey, authorization: byHeader })).modern("tools/call", params, headers);
  }

  test("lets another instance with the same key finish the call", async () => {
    const { result } = await finish({ ...(await begin()), arguments: { b: 2, a: 1 } });
    expect(result.content).toEqual([{ type: "text", text: "Hi, Ada" }]);
  });

  test("is refused under another key, caller or request, and once changed", async () => {
    const params = await begin();
    const forged = Buffer.from('{"expires":9e15,"answers":{},"asked":["name"]}').toString("base64url");
    const replies = [
      await finish(params, { stateKey: "other" }),
      await finish(params, { headers: { authorization: "other" } }),
      await finish({ ...params, arguments: { a: 2 } }),
      await finish({ ...params, requestState: params.requestState.replace(/^[^.]+/, forged) }),
    ];
    for (const { error } of replies)
      expect([error.code, error.message]).toEqual([-32602, expect.stringContaining("not valid")]);
  });

  test("expires", async () => {
    const { error } = await finish(await begin({ stateTtlMs: -1 }));
    expect(error.message).toMatch("expired");
  });
});

test("a task has a random id, and exists only for its caller", async () => {
  const { modern } = await start({ authorization: byHeader });
  const _meta = { ...META, [CAPABILITIES]: { extensions: { "io.modelcontextprotocol/tasks": {} } } };
  const create = async () => (await modern("tools/call", { name: "reindex", arguments: { ms: 60_000 }, _meta })).result;
  const { taskId } = await create();
  expect(taskId).toMatch(/^[\w-]{22,}$/);
  expect((await create()).taskId.slice(0, 8)).not.toBe(taskId.slice(0, 8));

  const ask = (method, id, headers) =>
    modern(method, { taskId: id, inputResponses: {}, _meta }, { "mcp-name": id, ...headers });
  const { error: unknown } = await ask("tasks/get", "unknown");
  expect(unknown.code).toBe(-32602);
  for (const method of ["tasks/get", "tasks/update", "tasks/cancel"]) {
    expect((await ask(method, taskId, { authorization: "other" })).error).toEqual(unknown);
  }
  expect((await ask("tasks/get", taskId)).result.status).toBe("working");
});

test("a legacy session is negotiated, used and ended", async () => {
  const { url, legacy } = await start();
  const opened = await legacy("initialize", INITIALIZE);
  expect(opened.result.protocolVersion).toBe("2025-06-18");
  const session = { "mcp-session-id": opened.headers.get("mcp-session-id") };
  const { result } = await legacy("tools/list", {}, session);
  expect(Object.keys(result)).toEqual(["tools"]);
  await fetch(url, { method: "DELETE", headers: session });
  expect((await legacy("ping", {}, session)).status).toBe(404);
});

test("a deliberate error passes through, and a crash goes only to the hook", async () => {
  const seen = [];
  const { modern } = await start({ onError: (error, method) => seen.push([method, error.message]) });
  const fail = (how) => modern("tools/call", { name: "fail", arguments: { how } });
  expect((await fail("rpc")).error).toEqual({ code: 4242, message: "Refused on purpose", data: { how: "rpc" } });
  expect((await fail("crash")).error).toEqual({ code: -32603, message: "Internal error" });
  expect(seen).toEqual([["tools/call", "a crash whose details the client must not see"]]);
});

test("origins, media types, sizes and syntax are checked", async () => {
  const { post, modern } = await start({}, { maxBodyBytes: 1000, allowedOrigins: ["https://app.example"] });
  const from = async (origin) => (await modern("tools/list", {}, { origin })).status;
  expect(await from("https://other.example")).toBe(403);
  expect(await from("http://localhost.other.example")).toBe(403);
  expect([await from("https://app.example"), await from("http://localhost:5173")]).toEqual([200, 200]);
  expect((await post("{}", { "content-type": "text/plain" })).status).toBe(415);
  expect((await post(" ".repeat(200_000))).status).toBe(413);
  expect(await post("{")).toMatchObject({ status: 400, error: { code: -32700 } });
  expect(await post("[]")).toMatchObject({ status: 400, error: { code: -32600 } });
});

test("injected authorization is announced, enforced, and binds sessions to callers", async () => {
  const authorize = ({ authorization }) =>
    authorization ? { caller: authorization } : { status: 401, challenge: "Bearer" };
  const { modern, legacy } = await start({
    authorization: { authorize, extension: { id: "example/auth", settings: {} } },
  });
  const refused = await modern("server/discover");
  expect([refused.status, refused.headers.get("www-authenticate")]).toEqual([401, "Bearer"]);
  const { result } = await modern("server/discover", {}, { authorization: "a" });
  expect(result).toMatchObject({ cacheScope: "private", capabilities: { extensions: { "example/auth": {} } } });

  const session = (await legacy("initialize", INITIALIZE, { authorization: "a" })).headers.get("mcp-session-id");
  const pingAs = async (authorization) =>
    (await legacy("ping", {}, { authorization, "mcp-session-id": session })).status;
  expect([await pingAs("b"), await pingAs("a")]).toEqual([404, 200]);
});

test("stdio survives bad lines, and serves both eras on one stream", async () => {
  const request = (id, method, params) => JSON.stringify({ jsonrpc: "2.0", id, method, params });
  const lines = [
    "x".repeat(500),
    "{",
    request(1, "server/discover", { _meta: META }),
    request(2, "initialize", INITIALIZE),
  ];
  const output = new PassThrough({ encoding: "utf8" });
  await serveStdio(createReferenceServer({ protocol }), Readable.from([Buffer.from(lines.join("\r\n"))]), output, 400);
  const replies = output.read().trim().split("\n").map(JSON.parse);
  expect(replies.map(({ id, error }) => id ?? error.code)).toEqual([-32600, -32700, 1, 2]);
  expect(replies.slice(2).every(({ result }) => result.capabilities.tools)).toBe(true);
});
