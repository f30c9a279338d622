#include "resume.hpp"

namespace sextet::detail {

void RequestSink::receive(std::string_view text, const ErrorDetails* refusal) {
  // The refusal of a GET says nothing about the request.
  if (refusal == nullptr || !resumed_from_) receiver_.receive(text, id_, refusal);
}

void RequestSink::fail(const Failure& failure) {
  if (!failure.loss && (!resumed_from_ || failure.error.kind() == ErrorKind::limit))
    return receiver_.fail(id_, failure);

  attempts_ = position.last_event_id == resumed_from_ ? attempts_ + 1 : 0;
  const ResumeFacts facts{
      .modern = modern_,
      .has_event_id = !position.last_event_id.empty(),
      .attempts_left = attempts_ < settings_.max_attempts && failure.loss,
  };
  if (decide_resume(facts) == ResumeAction::resume) {
    resumed_from_ = position.last_event_id;
    resume_at = after(position.retry.value_or(settings_.retry_delay));
  } else {
    // Once a stream has begun the request may have run, whatever became of the attempts to resume it.
    receiver_.fail(id_, resumed_from_ ? Failure{failure.error, RetryLoss::broken} : failure);
  }
}

}  // namespace sextet::detail
