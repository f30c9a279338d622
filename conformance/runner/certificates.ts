import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Certificates {
  key: string;
  cert: string;
  /** The path of the authority's certificate. */
  caFile: string;
}

let certificates: Promise<Certificates> | undefined;

/** An authority and a certificate for 127.0.0.1 alone, made once for each run. */
export function testCertificates(): Promise<Certificates> {
  return (certificates ??= create());
}

async function create(): Promise<Certificates> {
  const { generate } = await import("selfsigned");
  const common = { keyType: "ec", algorithm: "sha256", notBeforeDate: new Date(Date.now() - 3_600_000) } as const;
  const authority = await generate([{ name: "commonName", value: "Sextet test authority" }], {
    ...common,
    extensions: [
      { name: "basicConstraints", cA: true, critical: true },
      { name: "keyUsage", keyCertSign: true, critical: true },
    ],
  });
  const server = await generate([{ name: "commonName", value: "Sextet test server" }], {
    ...common,
    ca: { key: authority.private, cert: authority.cert },
    extensions: [
      { name: "basicConstraints", cA: false },
      { name: "extKeyUsage", serverAuth: true },
      { name: "subjectAltName", altNames: [{ type: 7, ip: "127.0.0.1" }] },
    ],
  });
  const folder = mkdtempSync(join(tmpdir(), "sextet-ca-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const caFile = join(folder, "ca.pem");
  writeFileSync(caFile, authority.cert);
  return { key: server.private, cert: server.cert, caFile };
}
