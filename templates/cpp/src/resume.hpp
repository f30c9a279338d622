#pragma once

#include "reply.hpp"

namespace sextet::detail {

/// The reply to one request, which on a legacy connection may span several HTTP exchanges.
class RequestSink final : public ReplySink {
 public:
  RequestSink(RequestId id, bool modern, Receiver& receiver, const ClientOptions& settings)
      : id_(id), modern_(modern), receiver_(receiver), settings_(settings) {}

  void receive(std::string_view text, const ErrorDetails* refusal) override;
  bool is_waiting() override { return receiver_.is_pending(id_); }
  void fail(const Failure& failure) override;

  /// When to ask for the rest of a stream that has broken.
  TimePoint resume_at = never;

 private:
  RequestId id_;
  bool modern_;
  Receiver& receiver_;
  const ClientOptions& settings_;
  std::optional<std::string> resumed_from_;
  int attempts_ = 0;
};

}  // namespace sextet::detail
