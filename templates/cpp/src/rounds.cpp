#include "rounds.hpp"

namespace sextet::detail {
namespace {

/// One round's questions. Their thread shares them, since it may outlive the call.
struct Questions {
  /// One after another, so that a user sees one question at a time.
  void answer_each(Input& input) {
    try {
      for (const auto& [key, request] : requests) {
        if (withdrawn.stop_requested()) break;
        const Json json = to_json(request);
        const Json method = json.find("method").value_or(nullptr);
        const std::string name = method.type() == JsonType::string ? method.as_string() : std::string(method.text());
        answers.append(key,
                       input.answer(name, value_at(json, {"params"}).value_or(JsonObject()), withdrawn.get_token()));
      }
    } catch (...) {
      failure = current_failure();
    }
    done.request_stop();
  }

  InputRequests requests;
  JsonObject answers;
  std::optional<Failure> failure;
  std::stop_source withdrawn;
  std::stop_source done;
};

/// The first request's params, with what this round adds.
Payload next_round(Session& session, std::string_view method, const Payload& first, std::string_view raw, int rounds,
                   const Call& call) {
  const ClientOptions& settings = session.settings();
  const auto asked = decode_result<InputRequiredResult>(method, raw);
  const RoundFacts facts{
      .has_requests = asked.input_requests && !asked.input_requests->empty(),
      .has_state = asked.request_state.has_value(),
      .rounds_left = rounds < settings.max_input_rounds,
  };
  JsonObject params = first.params.as_object();
  if (asked.request_state) params.append("requestState", *asked.request_state);
  switch (decide_round(facts)) {
    case RoundAction::fail_malformed:
      throw messages::malformed(method, messages::nothing_asked());
    case RoundAction::fail_limit:
      throw messages::too_many_rounds(method, settings.max_input_rounds);
    case RoundAction::wait_and_resend:
      session.pause(after(settings.retry_delay), call.interrupts);
      break;
    case RoundAction::answer_and_resend:
      params.append("inputResponses", answer_all(session, *asked.input_requests, call));
  }
  return {std::move(params), first.name};
}

}  // namespace

Answer converse(Session& session, const Operation& operation, const Payload& payload, const Call& call,
                ResultReader read) {
  std::optional<Payload> next;
  for (int rounds = 0;; ++rounds) {
    std::string raw = session.exchange(operation, next ? *next : payload, call);
    const ResultAction action = visit_result(operation, raw, session.callbacks(), read);
    if (action != ResultAction::next_round) return {std::move(raw), action == ResultAction::follow_task, rounds > 0};
    next = next_round(session, operation.method, payload, raw, rounds, call);
  }
}

JsonObject answer_all(Session& session, const InputRequests& requests, const Call& call) {
  const auto questions = std::make_shared<Questions>();
  questions->requests = requests;
  std::thread([questions, input = session.input()] { questions->answer_each(*input); }).detach();
  try {
    session.pause(never, call.interrupts, questions->done.get_token());
  } catch (...) {
    questions->withdrawn.request_stop();
    throw;
  }
  if (questions->failure) throw Error(questions->failure->error);
  return std::move(questions->answers);
}

}  // namespace sextet::detail
