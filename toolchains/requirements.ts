import { execa } from "execa";
import { InputError } from "../spec/loader/source.ts";
import { type Requirement, run } from "./toolchain.ts";

async function findMissing(requirements: Requirement[]): Promise<Requirement[]> {
  const missing: Requirement[] = [];
  for (const requirement of requirements) {
    const [command, ...args] = requirement.probe;
    const { failed } = await execa(command, args, { reject: false, stdio: "ignore" });
    if (failed) missing.push(requirement);
  }
  return missing;
}

/** Installs missing Debian packages when run as root. Otherwise, or for other tools, it throws with what to do. */
export async function ensureRequirements(requirements: Requirement[]): Promise<void> {
  let missing = await findMissing(requirements);
  const packages = (): string[] => [...new Set(missing.flatMap(({ debian }) => debian ?? []))];
  const install = (): string[] => ["install", "--yes", "--no-install-recommends", ...packages()];

  const canInstall = process.getuid?.() === 0 && (await findMissing([APT])).length === 0;
  if (packages().length > 0 && canInstall) {
    console.error(`installing ${packages().join(" ")}`);
    await run(".", "apt-get", ["update"]);
    await run(".", "apt-get", install(), { env: { DEBIAN_FRONTEND: "noninteractive" } });
    missing = await findMissing(missing);
  }
  if (missing.length === 0) return;

  const manual = missing.filter(({ debian }) => !debian).map(({ name }) => name);
  const advice = [
    ...(manual.length > 0 ? [`Install ${manual.join(" and ")} from its makers.`] : []),
    ...(packages().length > 0 ? [`On Debian, run: sudo apt-get ${install().join(" ")}`] : []),
  ];
  throw new InputError(`missing ${missing.map(({ name }) => name).join(", ")}. ${advice.join(" ")}`);
}

const APT: Requirement = { name: "apt-get", probe: ["apt-get", "--version"] };
