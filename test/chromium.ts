import { execa } from "execa";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";

// No name resolves, so the browser reaches only the servers that a test starts.
const ON_LOOPBACK = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server", "--disable-quic"];

export async function openPage() {
  const { stdout: executablePath } = await execa("which", ["chromium"]);
  const browser = await chromium.launch({ executablePath, args: ON_LOOPBACK });
  onTestFinished(() => browser.close());
  return browser.newPage();
}
