import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Certificates {
  server: { key: string; cert: string; ca: string };
  /** The paths of the authority's certificate, and of a client's certificate and key. */
  files: { caFile: string; certFile: string; keyFile: string };
}

let certificates: Promise<Certificates> | undefined;

/** An authority, a server certificate for 127.0.0.1 alone and a client certificate, made once for each run. */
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
  const client = await generate([{ name: "commonName", value: "Sextet test client" }], {
    ...common,
    ca: { key: authority.private, cert: authority.cert },
    extensions: [
      { name: "basicConstraints", cA: false },
      { name: "extKeyUsage", clientAuth: true },
    ],
  });
  const folder = mkdtempSync(join(tmpdir(), "sextet-ca-"));
  process.once("exit", () => rmSync(folder, { recursive: true }));
  const write = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  return {
    server: { key: server.private, cert: server.cert, ca: authority.cert },
    files: {
      caFile: write("ca.pem", authority.cert),
      certFile: write("cert.pem", client.cert),
      keyFile: write("key.pem", client.private),
    },
  };
}
