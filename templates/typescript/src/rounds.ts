import { type Call, interruptible, whileWanted } from "./call.js";
import { decideRound } from "./generated/decisions.js";
import { readInputRequiredResult } from "./generated/decoders.js";
import * as messages from "./generated/messages.js";
import type { Operation, Params } from "./operation.js";
import { actionFor, decode } from "./result.js";
import type { Session } from "./session.js";

/** The raw result that ended a call's rounds. */
export interface Answer {
  raw: unknown;
  isTask: boolean;
  hadRounds: boolean;
}

/** Sends a request, and sends it again with answers for as long as the server asks for input. */
export async function converse(
  session: Session,
  operation: Operation<unknown>,
  params: Params,
  call: Call,
): Promise<Answer> {
  let sent = params;
  for (let rounds = 0; ; rounds += 1) {
    const raw = await session.exchange(operation, sent, call);
    const action = actionFor(operation, raw);
    if (action !== "nextRound") return { raw, isTask: action === "followTask", hadRounds: rounds > 0 };
    sent = { ...params, ...(await nextRound(session, operation.method, raw, rounds, call)) };
  }
}

/** The members that the next request adds to the first. */
async function nextRound(session: Session, method: string, raw: unknown, rounds: number, call: Call): Promise<Params> {
  const { maxInputRounds, retryDelayMs } = session.settings;
  const { inputRequests = {}, requestState } = decode(method, readInputRequiredResult, raw);
  const requests = Object.entries(inputRequests);
  const hasState = requestState !== undefined;
  switch (decideRound({ hasRequests: requests.length > 0, hasState, roundsLeft: rounds < maxInputRounds })) {
    case "failMalformed":
      throw messages.malformed(method, messages.nothingAsked());
    case "failLimit":
      throw messages.tooManyRounds(method, maxInputRounds);
    case "waitAndResend":
      await session.pause(retryDelayMs, call.interrupt);
      return { requestState };
    case "answerAndResend":
      return { requestState, inputResponses: await answerAll(session, requests, call) };
  }
}

/** Runs the user's handlers. Cancelling or closing ends the wait at once, and tells the handler. */
export function answerAll(
  session: Session,
  requests: [string, unknown][],
  call: Call,
): Promise<Record<string, object>> {
  return whileWanted([call.interrupt, session.closing], (signal) =>
    interruptible(session.input.answerAll(requests, signal), signal),
  );
}
