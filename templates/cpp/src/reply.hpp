#pragma once

#include "exchange.hpp"
#include "framing.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// Where a reply delivers.
class ReplySink {
 public:
  virtual ~ReplySink() = default;

  /// Throws `JsonError` for text that is no message. `refusal` is set for an error that came with a failing status.
  virtual void receive(std::string_view text, const ErrorDetails* refusal) = 0;
  /// Whether the end of the reply would be a failure.
  virtual bool is_waiting() = 0;
  virtual void fail(const Failure& failure) = 0;

  EventPosition position;
  /// Runs when the reply turns out to be an event stream.
  std::function<void()> on_events;
  EventParser::OnOther on_other_event;
};

/// The sink of a reply that belongs to no request.
class SideSink final : public ReplySink {
 public:
  explicit SideSink(Receiver& receiver) : receiver_(receiver) {}

  void receive(std::string_view text, const ErrorDetails* refusal) override {
    if (refusal == nullptr) receiver_.receive(text, std::nullopt, nullptr);
  }

  bool is_waiting() override { return !end; }
  void fail(const Failure& failure) override { end = failure; }

  std::optional<Failure> end;

 private:
  Receiver& receiver_;
};

/// Reads an HTTP reply as MCP messages or as a failure.
class Reply final : public ReplyReader {
 public:
  Reply(std::string_view method, std::shared_ptr<ReplySink> sink, const ClientOptions& settings)
      : method_(method),
        sink_(std::move(sink)),
        limit_(settings.max_message_bytes),
        events_(limit_, sink_->position, sink_->on_other_event) {}

  void head(const Exchange& exchange) override;
  bool data(std::string_view chunk) override;
  void end(const Exchange& exchange) override;
  void fail(const Failure& failure) override;

  /// The link that gets the reply's session id.
  std::shared_ptr<Link> opens;
  /// On the HTTP+SSE transport, a good status is all that a reply has to bring.
  bool is_answered_elsewhere = false;

 private:
  void receive_event(std::string_view text);
  void end_refused(const Exchange& exchange, std::string_view body);
  [[nodiscard]] Failure refusal(const Exchange& exchange, const ErrorDetails& details) const;

  std::string method_;
  std::shared_ptr<ReplySink> sink_;
  std::int64_t limit_;
  HttpReplyAction action_{};
  EventParser events_;
  std::string body_;
};

}  // namespace sextet::detail
