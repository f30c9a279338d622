import { serveStdio } from "../../servers/reference/kit/index.ts";
import { createReferenceServer, listen } from "../../servers/reference/reference.ts";

export async function run({ port, stdio }: { port: number; stdio?: boolean }): Promise<void> {
  const server = createReferenceServer({ onError: (error, method) => console.error(`${method} failed:`, error) });
  if (stdio) await serveStdio(server, process.stdin, process.stdout);
  else console.log((await listen(server, port)).url);
}
