/**
 * The child process of a stdio case: `node relay.js <port> [stubborn]`. It says who it is, passes its
 * stdin to the runner, and does what the runner's lines tell it. A stubborn one has to be killed.
 */
import { spawn } from "node:child_process";
import { connect } from "node:net";
import { createInterface } from "node:readline";

const [port, mode] = process.argv.slice(2);
const socket = connect({ port: Number(port), host: "127.0.0.1", noDelay: true });
// With the runner gone, there is nothing left to do.
socket.on("close", () => process.exit(0)).on("error", () => {});
socket.write(`${JSON.stringify({ env: process.env, cwd: process.cwd(), args: process.argv.slice(3) })}\n`);
process.stdout.on("error", () => {});
process.stdin.pipe(socket, { end: mode !== "stubborn" });

if (mode === "stubborn") {
  process.on("SIGTERM", () => {});
  // The grandchild holds the socket too, so the runner sees it close only when both have ended.
  const script = `process.on("SIGTERM", () => {}); setTimeout(() => {}, 60_000)`;
  socket.once("connect", () =>
    spawn(process.execPath, ["-e", script], { stdio: ["ignore", "inherit", "ignore", socket] }),
  );
  socket.once("connect", () => socket.resume());
}

const orders = createInterface({ input: socket }).on("error", () => {});
orders.on("line", (line) => {
  /** @type {{ stdout?: string, stderr?: string, exit?: number }} */
  const { stdout, stderr, exit } = JSON.parse(line);
  if (stdout !== undefined) process.stdout.write(Buffer.from(stdout, "base64"));
  if (stderr !== undefined) process.stderr.write(stderr);
  if (exit !== undefined) process.stdout.write("", () => process.stderr.write("", () => process.exit(exit)));
});
