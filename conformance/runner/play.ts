import { setTimeout as sleep } from "node:timers/promises";
import type { Protocol } from "../../servers/reference/kit/index.ts";
import { CallerSide } from "./caller-side.ts";
import type { Case, PlacedStep, Step } from "./cases.ts";
import type { Driver } from "./driver.ts";
import { Mismatch, substitute } from "./match.ts";
import { ServerSide } from "./server-side.ts";
import type { Entry } from "./transcript.ts";
import { TunnelWire } from "./tunnel-wire.ts";

export interface Failure {
  /** Where the step stands in its file, or which unwritten step it is. */
  place: string;
  step?: Step;
  message: string;
  expected?: unknown;
  actual?: unknown;
  /** What the client had sent that no step had claimed. */
  unclaimed: string[];
  transcript?: Entry[];
}

/** Plays one case from start to end. Returns nothing if it passes. */
export async function play(testCase: Case, driver: Driver, protocol: Protocol): Promise<Failure | undefined> {
  const { spec, steps } = testCase;
  const server = await ServerSide.open(protocol, testCase);
  const [endpoint, options] = substitute([spec.endpoint, spec.options], (name) => server.wire.variables[name]);
  const settings = {
    endpoint: { ...server.wire.endpoint, ...endpoint },
    options,
    callbacks: spec.callbacks,
    handlers: spec.handlers,
  };
  const caller = new CallerSide(driver, settings, server.wire instanceof TunnelWire ? server.wire : undefined);

  const connects = spec.offline || steps.some(({ step }) => step.connect);
  const opening: PlacedStep = { step: { connect: true, returns: null }, place: "connecting", round: 1 };
  let current: Omit<PlacedStep, "step"> & { step?: Step } = opening;
  try {
    for (const placed of connects ? steps : [opening, ...steps]) {
      current = placed;
      await playStep(placed, caller, server);
    }
    current = { place: "closing", round: 1 };
    await caller.close();
    await server.finish();
    caller.finish();
    return undefined;
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    const { message, expected, actual } = error;
    const failure = {
      place: current.place,
      step: current.step,
      message,
      expected,
      actual,
      unclaimed: server.unclaimed,
      transcript: [...server.transcript.entries],
    };
    const early = await Promise.race([caller.firstError(), sleep(0)]);
    // Whatever the case was waiting for must not keep its client open.
    server.wire.close();
    await caller.close().catch(() => {});
    return { ...failure, actual: actual ?? early };
  } finally {
    server.wire.close();
  }
}

/** The parts of a step run in the order of events: the user acts, a message arrives, the server acts, an outcome comes. */
async function playStep({ step, round }: PlacedStep, caller: CallerSide, server: ServerSide): Promise<void> {
  const label = substitute(step.of, () => round);
  const fill = (part: Step, of: string | undefined): Step =>
    substitute(part, (name) => (name === "n" ? round : (caller.kept[name] ?? server.variable(name, of))));
  const { call, params, options, expect, message, headers, path, as } = step;

  const userPart = {
    ...pick(step, [
      "connect",
      "reconnect",
      "answer",
      "refuse",
      "cancel",
      "close",
      "roundTrip",
      "expandTemplate",
      "value",
      "of",
    ]),
    call,
    options,
  };
  if (step.reconnect) {
    await caller.close();
    server.forgetIds();
  }
  caller.act(fill({ ...userPart, ...(expect === undefined && { params, as }) }, label));
  // A pattern refers to an earlier request, and a reply to the one that has just arrived.
  if (expect !== undefined) await server.expect(fill({ expect, params, message, headers, path, as }, label));
  const { params: _params, message: _message, headers: _headers, ...rest } = step;
  const filled = fill(rest, expect === undefined ? label : undefined);
  await server.act(filled);
  await server.observe(filled);
  await caller.observe(filled);
}

function pick(step: Step, keys: (keyof Step)[]): Step {
  return Object.fromEntries(keys.map((key) => [key, step[key]]));
}
