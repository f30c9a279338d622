// Reads HTTP replies as MCP messages or as failures.
#pragma once

#include "exchange.hpp"
#include "framing.hpp"
#include "transport.hpp"

namespace sextet::detail {

/// The reply to a request.
class Reply final : public ReplyReader {
 public:
  /// `opens` is the link that gets the reply's session id.
  Reply(RequestId id, std::string_view method, std::shared_ptr<Link> opens, Receiver& receiver, std::int64_t limit)
      : id_(id), method_(method), opens_(std::move(opens)), receiver_(receiver), limit_(limit), events_(limit) {}

  void head(const Exchange& exchange) override;
  bool data(std::string_view chunk) override;
  void end(const Exchange& exchange) override;
  void fail(const Failure& failure) override { receiver_.fail(id_, failure); }

 private:
  void end_refused(const Exchange& exchange, std::string_view body);
  [[nodiscard]] Failure refusal(const Exchange& exchange, const ErrorDetails& details) const;

  RequestId id_;
  std::string_view method_;
  std::shared_ptr<Link> opens_;
  Receiver& receiver_;
  std::int64_t limit_;
  HttpReplyAction action_{};
  EventParser events_;
  std::string body_;
};

/// The reply to anything else. No call depends on it, so only messages on an event stream count.
class SideReply final : public ReplyReader {
 public:
  SideReply(Receiver& receiver, std::int64_t limit) : receiver_(receiver), events_(limit) {}

  void head(const Exchange& exchange) override;
  bool data(std::string_view chunk) override;
  void end(const Exchange& /*exchange*/) override {}
  void fail(const Failure& /*failure*/) override {}

 private:
  Receiver& receiver_;
  EventParser events_;
  bool is_stream_ = false;
};

}  // namespace sextet::detail
