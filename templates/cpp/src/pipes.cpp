#include "pipes.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "generated/constants.hpp"
#include "generated/messages.hpp"
#include "read.hpp"

namespace sextet::detail {
namespace {

/// How long after a request the keeper leaves the turn free for the next caller.
constexpr Millis turn_grace{20};

/// What can be read now. At the end of the stream, it is closed.
std::string_view read_some(Descriptor& stream, char* buffer, std::size_t capacity) {
  const ssize_t size = ::read(stream.get(), buffer, capacity);
  if (size > 0) return {buffer, static_cast<std::size_t>(size)};
  if (size == 0 || (errno != EAGAIN && errno != EINTR)) stream = Descriptor();
  return {};
}

}  // namespace

Bell::Bell() : event_(check_call(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK))) {}

void Bell::ring() const { eventfd_write(fd(), 1); }

void Bell::clear() const {
  eventfd_t count = 0;
  eventfd_read(fd(), &count);
}

Pipes::Pipes(const Command& command, const ClientOptions& settings, Receiver& receiver, Callbacks& callbacks)
    : settings_(settings),
      receiver_(receiver),
      callbacks_(callbacks),
      child_(command),
      lines_(settings.max_message_bytes),
      keeper_([this] { keep(); }) {}

void Pipes::send(std::string line, std::optional<RequestId> id) {
  last_request_ = Clock::now();
  line += '\n';
  const std::scoped_lock lock(mutex_);
  if (!ending_ && !input_ended_) {
    if (!queued_.empty()) {
      queued_ += line;
      return;
    }
    queued_ = std::move(line);
    const bool is_open = write_queued();
    if (!queued_.empty()) keeper_bell_.ring();
    if (is_open) return;
  }
  if (id && end_) receiver_.fail(*id, {*end_, RetryLoss::unsent});
  if (id && !end_) unsent_.push_back(*id);
}

bool Pipes::write_queued() {
  const ssize_t size = ::send(child_.input.get(), queued_.data() + written_, queued_.size() - written_, MSG_NOSIGNAL);
  if (size < 0 && errno != EAGAIN && errno != EINTR) {
    ending_ = true;
    return false;
  }
  written_ += std::max<ssize_t>(size, 0);
  if (written_ > queued_.size() / 2) queued_ = queued_.substr(std::exchange(written_, 0));
  if (queued_.empty() && input_ended_) shutdown(child_.input.get(), SHUT_WR);
  return true;
}

bool Pipes::read_as_caller(std::atomic<bool>& woken, TimePoint until) {
  if (ending_ || turn_taken_.exchange(true)) return false;
  while (!woken.exchange(false) && !ending_) {
    const int timeout = millis_until(until);
    if (timeout == 0) break;
    std::array<pollfd, 2> fds{{{child_.output.get(), POLLIN, 0}, {caller_bell_.fd(), POLLIN, 0}}};
    poll(fds.data(), fds.size(), timeout);
    if (fds[0].revents != 0) read_output();
    if (fds[1].revents != 0) caller_bell_.clear();
  }
  // In this order, a caller that found the turn taken is always counted.
  turn_taken_ = false;
  if (ending_ || receiver_.has_pending()) keeper_bell_.ring();
  return true;
}

void Pipes::keep() {
  bool has_turn = false;
  // The end of stdout usually tells of an exit first, but a grandchild may hold that open.
  while (!ending_ && !child_.status()) {
    if (has_turn) turn_taken_ = false;
    const bool is_needed = Clock::now() >= last_request_.load() + turn_grace || receiver_.has_pending();
    has_turn = is_needed && !turn_taken_.exchange(true);
    serve(has_turn, after(has_turn ? constants::exit_drain : turn_grace));
  }
  finish(has_turn);
}

void Pipes::serve(bool has_turn, TimePoint until) {
  std::unique_lock lock(mutex_);
  const bool has_queued = !queued_.empty() && !ending_;
  lock.unlock();
  std::array<pollfd, 4> fds{{
      {has_turn ? child_.output.get() : -1, POLLIN, 0},
      {child_.errors.get(), POLLIN, 0},
      {keeper_bell_.fd(), POLLIN, 0},
      {has_queued ? child_.input.get() : -1, POLLOUT, 0},
  }};
  poll(fds.data(), fds.size(), millis_until(until));
  if (fds[0].revents != 0) read_output();
  if (fds[1].revents != 0) read_errors();
  if (fds[2].revents != 0) keeper_bell_.clear();
  if (fds[3].revents != 0) {
    lock.lock();
    write_queued();
  }
}

/// Collects the child's last output and its status, and fails the requests that are left.
void Pipes::finish(bool has_turn) {
  ending_ = true;
  caller_bell_.ring();
  while (!has_turn && turn_taken_.exchange(true)) serve(false, after(turn_grace));

  const TimePoint limit = after(std::min(constants::exit_drain, settings_.close_timeout / 4));
  while (!too_large_ && (child_.output || child_.errors || !child_.status()) && Clock::now() < limit) {
    serve(true, after(Child::exit_poll));
  }
  if (!too_large_) lines_.flush([this](std::string_view line) { receiver_.receive_or_skip(line); });
  error_lines_.flush([this](std::string_view line) { emit_error_line(line); });
  const std::string status = child_.status().value_or(messages::output_closed());
  const Failure failure = too_large_
                              ? Failure{messages::message_too_large(settings_.max_message_bytes)}
                              : Failure{messages::child_exited(status, to_utf8(trim(error_tail_))), RetryLoss::broken};

  std::unique_lock lock(mutex_);
  end_ = failure.error;
  for (const RequestId id : unsent_) receiver_.fail(id, {failure.error, RetryLoss::unsent});
  receiver_.disconnect(failure);
  const bool is_stopping = input_ended_;
  lock.unlock();
  // A child that is being stopped may close its output first, and still has its time to tidy up.
  if (!is_stopping) child_.kill(settings_.close_timeout / 4);
}

void Pipes::read_output() {
  const std::string_view chunk = read_some(child_.output, output_buffer_.data(), output_buffer_.size());
  // Past the limit, nothing says whose response this is, or where the next one starts.
  too_large_ = !lines_.feed(chunk, [this](std::string_view line) { receiver_.receive_or_skip(line); });
  if (too_large_ || !child_.output) ending_ = true;
}

void Pipes::read_errors() {
  const std::string_view chunk = read_some(child_.errors, error_buffer_.data(), error_buffer_.size());
  const auto limit = static_cast<std::size_t>(settings_.stderr_tail_bytes);
  error_tail_ += chunk;
  if (error_tail_.size() > limit) error_tail_.erase(0, error_tail_.size() - limit);
  if (!settings_.on_stderr) return;
  const auto emit = [this](std::string_view line) { emit_error_line(line); };
  error_lines_.feed(chunk, emit);
  // A line with no end goes to the callback in pieces.
  if (error_lines_.pending_bytes() > limit || !child_.errors) error_lines_.flush(emit);
}

void Pipes::emit_error_line(std::string_view line) {
  callbacks_.push([&on_stderr = settings_.on_stderr, text = to_utf8(line)] { on_stderr(text); });
}

void Pipes::stop() {
  {
    const std::scoped_lock lock(mutex_);
    input_ended_ = true;
    if (queued_.empty()) shutdown(child_.input.get(), SHUT_WR);
  }
  const Millis quarter = settings_.close_timeout / 4;
  child_.wait_for_exit(2 * quarter);
  child_.signal(SIGTERM);
  child_.wait_for_exit(quarter);
  ending_ = true;
  keeper_bell_.ring();
  child_.kill(quarter);
  join();
}

void Pipes::join() {
  if (keeper_.joinable()) keeper_.join();
}

}  // namespace sextet::detail
