#pragma once

#include <array>
#include <atomic>
#include <thread>

#include "callbacks.hpp"
#include "child.hpp"
#include "framing.hpp"
#include "wire.hpp"

namespace sextet::detail {

/// Interrupts a `poll`.
class Bell {
 public:
  Bell();

  [[nodiscard]] int fd() const { return event_.get(); }
  void ring() const;
  void clear() const;

 private:
  Descriptor event_;
};

/// The streams of one child process.
///
/// One thread at a time has the turn to read stdout. A caller takes it if it is free. A keeper thread takes it when
/// requests are left waiting or calls have paused. The keeper also drains stderr, and finishes writes that would block.
class Pipes {
 public:
  Pipes(const Command& command, const ClientOptions& settings, Receiver& receiver, Callbacks& callbacks);

  /// Sends a line without blocking. `id` is the request that it holds, if any.
  void send(std::string line, std::optional<RequestId> id);
  /// Reads until `woken` is set or the time has come. Returns false if another thread has the turn.
  bool read_as_caller(std::atomic<bool>& woken, TimePoint until);
  void wake_caller() const { caller_bell_.ring(); }
  [[nodiscard]] bool is_ending() const { return ending_; }
  /// Closes the child's input, then asks it to terminate, then kills it. It must be called before destruction.
  void stop();
  /// Waits until a child that is ending has been reported.
  void join();

 private:
  using Buffer = std::array<char, 65536>;

  void keep();
  void serve(bool has_turn, TimePoint until);
  void finish(bool has_turn);
  void read_output();
  void read_errors();
  void emit_error_line(std::string_view line);
  /// Needs the lock. Returns false if the child takes no more input.
  bool write_queued();

  const ClientOptions& settings_;
  Receiver& receiver_;
  Callbacks& callbacks_;
  Bell caller_bell_;
  Bell keeper_bell_;
  Child child_;
  std::atomic<bool> turn_taken_ = false;
  std::atomic<bool> ending_ = false;
  std::atomic<TimePoint> last_request_ = Clock::now();

  // These belong to the thread that has the turn.
  Buffer output_buffer_;
  LineParser lines_;
  bool too_large_ = false;

  // These belong to the keeper.
  Buffer error_buffer_;
  LineParser error_lines_{std::string::npos};
  std::string error_tail_;

  std::mutex mutex_;
  std::string queued_;
  std::size_t written_ = 0;
  bool input_ended_ = false;
  /// Requests of which the child got nothing.
  std::vector<RequestId> unsent_;
  std::optional<Error> end_;

  std::thread keeper_;
};

}  // namespace sextet::detail
