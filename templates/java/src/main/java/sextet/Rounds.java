package sextet;

import java.util.Map;
import java.util.Objects;
import sextet.Choices.ResultAction;

/** Sends a request, and sends it again with answers for as long as the server asks for input. */
final class Rounds {
  /** The raw result that ended a call's rounds. */
  record Answer(Json raw, boolean isTask, boolean hadRounds) {}

  private Rounds() {}

  static <P> Answer converse(Session session, Operation<P, ?> operation, P params, Call call) {
    P sent = params;
    for (int rounds = 0; ; rounds++) {
      Json raw = session.exchange(operation, sent, call);
      ResultAction action = Results.actionFor(operation, raw);
      if (action != ResultAction.NEXT_ROUND) {
        return new Answer(raw, action == ResultAction.FOLLOW_TASK, rounds > 0);
      }
      var asked = Results.decode(operation.method(), raw, InputRequiredResult::read);
      sent =
          operation
              .resend()
              .with(params, prepare(session, asked, rounds, call), asked.requestState());
    }
  }

  /** Returns when the next round may start, with its answers if it has any. */
  private static Json prepare(Session session, InputRequiredResult asked, int rounds, Call call) {
    Settings settings = session.context.settings;
    Map<String, InputRequest> requests =
        Objects.requireNonNullElse(asked.inputRequests(), Map.of());
    boolean roundsLeft = rounds < settings.maxInputRounds;
    return switch (Decisions.decideRound(
        !requests.isEmpty(), asked.requestState() != null, roundsLeft)) {
      case FAIL_MALFORMED -> throw Messages.malformed(call.method(), Messages.nothingAsked());
      case FAIL_LIMIT -> throw Messages.tooManyRounds(call.method(), settings.maxInputRounds);
      case ANSWER_AND_RESEND -> Json.of(session.answers.answerAll(requests, call));
      case WAIT_AND_RESEND -> {
        session.context.pause(call, settings.retryDelay);
        yield null;
      }
    };
  }
}
