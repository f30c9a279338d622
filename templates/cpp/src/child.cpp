#include "child.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <system_error>
#include <thread>

#include "generated/constants.hpp"
#include "generated/messages.hpp"
#include "text.hpp"

namespace sextet::detail {
namespace {

void check_code(int code) {
  if (code != 0) throw std::system_error(code, std::generic_category());
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> entries;
  for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    const bool is_inherited = command.inherit_env || contains(constants::inherited_env, name);
    if (is_inherited && !command.env.contains(name)) entries.emplace_back(text);
  }
  for (const auto& [name, value] : command.env) {
    if (is_one_of('=', name)) check_code(EINVAL);
    entries.push_back(concat({name, "=", value}));
  }
  return entries;
}

/// A NUL would cut the text short without a word.
const char* c_string(const std::string& text) {
  if (is_one_of('\0', text)) check_code(EINVAL);
  return text.c_str();
}

std::vector<char*> c_strings(const std::vector<std::string>& texts) {
  std::vector<char*> pointers(texts.size() + 1);
  for (std::size_t index = 0; index < texts.size(); ++index)
    pointers[index] = const_cast<char*>(c_string(texts[index]));
  return pointers;
}

pid_t spawn(const Command& command, const std::array<Descriptor, 3>& streams) {
  posix_spawn_file_actions_t actions;
  check_code(posix_spawn_file_actions_init(&actions));
  const std::shared_ptr<void> actions_owner(&actions, posix_spawn_file_actions_destroy);
  for (int fd = 0; fd < 3; ++fd) check_code(posix_spawn_file_actions_adddup2(&actions, streams[fd].get(), fd));
  check_code(posix_spawn_file_actions_addclosefrom_np(&actions, 3));
  if (command.cwd) check_code(posix_spawn_file_actions_addchdir_np(&actions, c_string(*command.cwd)));

  // The child must not inherit the signals that this program blocks or ignores.
  posix_spawnattr_t attributes;
  check_code(posix_spawnattr_init(&attributes));
  const std::shared_ptr<void> attributes_owner(&attributes, posix_spawnattr_destroy);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  std::vector<std::string> words = command.args;
  words.insert(words.begin(), command.command);
  const std::vector<std::string> environment = environment_of(command);
  pid_t pid = 0;
  check_code(posix_spawnp(&pid, words[0].c_str(), &actions, &attributes, c_strings(words).data(),
                          c_strings(environment).data()));
  return pid;
}

/// Returns the child's end.
Descriptor open_stream(Descriptor& ours, bool is_input) {
  std::array<int, 2> ends{};
  check_call(is_input ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data())
                      : pipe2(ends.data(), O_CLOEXEC));
  ours = Descriptor(ends[0]);
  Descriptor theirs(ends[1]);
  check_call(fcntl(ours.get(), F_SETFL, O_NONBLOCK));
  return theirs;
}

}  // namespace

Descriptor& Descriptor::operator=(Descriptor&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

int check_call(int result) {
  if (result < 0) check_code(errno);
  return result;
}

Child::Child(const Command& command) {
  pid_ = spawn(command, {open_stream(input, true), open_stream(output, false), open_stream(errors, false)});
}

std::optional<std::string> Child::status() {
  const std::scoped_lock lock(mutex_);
  if (status_ || pid_ == 0) return status_;
  siginfo_t info{};
  if (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) < 0) {
    status_ = "the host program collected its status";
  } else if (info.si_pid != 0) {
    status_ = info.si_code == CLD_EXITED ? messages::exit_status(info.si_status)
                                         : messages::exit_signal(std::to_string(info.si_status));
  }
  return status_;
}

void Child::wait_for_exit(Millis limit) {
  for (const TimePoint until = after(limit); !status() && Clock::now() < until;) std::this_thread::sleep_for(exit_poll);
}

void Child::signal(int number) {
  const std::scoped_lock lock(mutex_);
  if (pid_ != 0) ::kill(-pid_, number);
}

void Child::kill(Millis limit) {
  signal(SIGKILL);
  wait_for_exit(limit);
  const std::scoped_lock lock(mutex_);
  if (pid_ != 0 && waitpid(pid_, nullptr, WNOHANG) != 0) pid_ = 0;
}

}  // namespace sextet::detail
