#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace sextet {

/// A server to run as a child process. No shell is involved.
struct Command {
  /// The program: a path, or a name to look up in this process's PATH.
  std::string command{};
  /// Its arguments, which are passed as they are.
  std::vector<std::string> args{};
  /// Variables to add to the few that a child gets by default (path, home, locale, proxy and CA).
  std::map<std::string, std::string> env{};
  /// Gives the child this process's whole environment, secrets included.
  bool inherit_env{};
  /// The folder to run in.
  std::optional<std::string> cwd{};
};

}  // namespace sextet
