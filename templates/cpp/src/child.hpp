#pragma once

#include <sys/types.h>

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "call.hpp"
#include "sextet/command.hpp"

namespace sextet::detail {

/// An open file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  ~Descriptor();

  /// It is negative once closed, which `poll` skips.
  [[nodiscard]] int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_;
};

/// Throws `std::system_error` if a system call has returned a failure.
int check_call(int result);

/// A server process, in a process group of its own so that its whole tree can be ended.
class Child {
 public:
  /// How often to look for an exit that is expected. Waiting for SIGCHLD is the host program's business.
  static constexpr Millis exit_poll{2};

  /// Throws `std::system_error` if it cannot start.
  explicit Child(const Command& command);
  ~Child() { kill(Millis::zero()); }

  /// How it ended, in words, once it has.
  std::optional<std::string> status();
  void wait_for_exit(Millis limit);
  void signal(int number);
  /// Kills the group, and collects the child.
  void kill(Millis limit);

  /// Our ends of its streams. Input is a socket, since only a socket can be written to without raising SIGPIPE.
  Descriptor input;
  Descriptor output;
  Descriptor errors;

 private:
  std::mutex mutex_;
  /// Zero once collected. Until then the number cannot pass to another process, so signals are safe.
  pid_t pid_ = 0;
  std::optional<std::string> status_;
};

}  // namespace sextet::detail
