import { featuresOf } from "../../generator/model/build.ts";
import { Protocol } from "../../servers/reference/kit/index.ts";
import type { Command } from "../../toolchains/toolchain.ts";
import type { Case } from "./cases.ts";
import { Driver } from "./driver.ts";
import { type Failure, play } from "./play.ts";

/** Cases mostly wait for a process to start, so a few share each driver. */
const CASES_AT_ONCE = 4;
/** Drivers get this variable, so that a case can see whether it reaches their children. */
const DRIVER_ENV = { SEXTET_SECRET: "for the driver only" };

export interface Verdict {
  language: string;
  /** Which of the language's clients ran. */
  client: string;
  feature: string;
  title: string;
  status: "passed" | "failed" | "excluded";
  failure?: Failure;
}

/** Runs the cases on each client of one language. */
export async function runSuite(
  language: string,
  drivers: Record<string, Command>,
  cases: Case[],
  protocol = new Protocol(),
  onProgress?: (soFar: Verdict[]) => void,
): Promise<Verdict[]> {
  const features = featuresOf(protocol.spec, language);
  const verdicts: Verdict[] = [];
  for (const [client, command] of Object.entries(drivers)) {
    const start = (): Driver => new Driver({ ...command, env: { ...command.env, ...DRIVER_ENV } });
    let driver = start();
    const record = (
      { feature, title }: Pick<Case, "feature" | "title">,
      status: Verdict["status"],
      failure?: Failure,
    ): void => {
      verdicts.push({ language, client, feature, title, status, failure });
      onProgress?.(verdicts);
    };

    const remaining = cases.values();
    const work = async (): Promise<void> => {
      for (const testCase of remaining) {
        const { needs = "", lacks = "" } = testCase.spec;
        if (features[needs] === false || features[lacks] === true) {
          record(testCase, "excluded");
          continue;
        }
        if (!driver.isAlive) driver = start();
        const failure = judge(testCase, await play(testCase, driver, protocol));
        record(testCase, failure ? "failed" : "passed", failure);
      }
    };
    await Promise.all(Array.from({ length: CASES_AT_ONCE }, work));

    // A thread, socket or timer that outlives its client keeps the driver from ending.
    const message = await driver.stop();
    if (message !== undefined) {
      record({ feature: "close", title: "close/the driver ends with its input" }, "failed", {
        place: "exit",
        message,
        unclaimed: [],
      });
    }
  }
  return verdicts;
}

/** A case that must fail passes only by failing in the stated way. */
function judge({ spec: { mustFail } }: Case, failure: Failure | undefined): Failure | undefined {
  if (mustFail === undefined) return failure;
  if (failure?.message.includes(mustFail)) return undefined;
  return {
    place: "mustFail",
    message: "the case had to fail",
    expected: mustFail,
    actual: failure?.message,
    transcript: failure?.transcript,
    unclaimed: [],
  };
}
