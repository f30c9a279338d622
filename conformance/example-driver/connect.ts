import { Client, type ElicitResult, type Root, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/client/stdio";

export interface ConnectOrder {
  endpoint: { url?: string } & StdioServerParameters;
  options: Record<string, unknown>;
  handlers: string[];
}

/** Of the spec's options, this passes on only `era`, `headers` and `roots`. */
export async function connect(
  { endpoint, options, handlers }: ConnectOrder,
  ask: (handler: string, params: unknown) => Promise<object>,
): Promise<Client> {
  const { era, headers, roots } = options as { era?: string; headers?: Record<string, string>; roots?: Root[] };
  const form = handlers.includes("elicitation") && { form: { applyDefaults: true } };
  const url = handlers.includes("urlElicitation") && { url: {} };
  const elicitation = form || url ? { ...form, ...url } : undefined;
  const client = new Client(
    { name: "official", version: "1" },
    {
      capabilities: { elicitation, roots: roots && {} },
      versionNegotiation: { mode: era === "legacy" ? era : "auto" },
    },
  );
  if (roots) client.setRequestHandler("roots/list", () => ({ roots }));
  if (elicitation) {
    client.setRequestHandler("elicitation/create", async ({ params }) => {
      return (await ask(params.mode === "url" ? "urlElicitation" : "elicitation", params)) as ElicitResult;
    });
  }
  await client.connect(
    endpoint.url === undefined
      ? new StdioClientTransport(endpoint)
      : new StreamableHTTPClientTransport(new URL(endpoint.url), { requestInit: { headers } }),
  );
  return client;
}
