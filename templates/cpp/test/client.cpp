// What threads and processes add to the conformance cases. The servers are shell scripts.
#include <gtest/gtest.h>

#include <filesystem>
#include <future>
#include <latch>
#include <sextet/sextet.hpp>

namespace {

using namespace sextet;
using namespace std::chrono_literals;

static_assert(std::ranges::input_range<Pages<Tool>>);

/// Answers the probe, and then runs `script`. There, `take` reads a request and `answer` gives it a result.
Command shell_server(const std::string& script) {
  const std::string start = R"sh(
    take() { read -r line || exit; id=${line#*'"id":'}; id=${id%%,*}; }
    answer() { printf '{"id":%s,"result":%s}\n' "$id" "$1"; }
    take; answer '{"supportedVersions":["2026-07-28"],"capabilities":{}}'
  )sh";
  return {.command = "sh", .args = {"-c", start + script}};
}

std::optional<ErrorKind> failure_of(const std::function<void()>& call) try {
  call();
  return std::nullopt;
} catch (const Error& error) {
  return error.kind();
}

TEST(Client, AChildThatDoesNotReadBlocksNothing) {
  auto mcp = Client::connect(shell_server("sleep 600"), {.close_timeout = 200ms});
  const std::string large(4'000'000, 'x');
  EXPECT_EQ(failure_of([&] { mcp.call_tool("a", {{"text", large}}, {.timeout = 50ms}); }), ErrorKind::timeout);
  const std::stop_source source;
  const std::jthread canceller([&] { source.request_stop(); });
  EXPECT_EQ(failure_of([&] { mcp.call_tool("reindex", {{"shard", 3}}, {.stop = source.get_token()}); }),
            ErrorKind::cancelled);
}

TEST(Client, AClosedInputRaisesNoSignalAndCountsAsUnsent) {
  std::latch closed(1);
  auto mcp = Client::connect(shell_server("exec <&-; echo closed >&2; sleep 600"),
                             {.max_attempts = 1, .on_stderr = [&](const std::string&) { closed.count_down(); }});
  closed.wait();
  EXPECT_EQ(failure_of([&] { mcp.call_tool("a"); }), ErrorKind::connect);
}

TEST(Client, AnExitIsSeenThoughAGrandchildKeepsTheOutputOpen) {
  auto mcp = Client::connect(shell_server("take; sleep 600 & exit 3"));
  EXPECT_EQ(failure_of([&] { mcp.call_tool("a"); }), ErrorKind::outcome_unknown);
}

TEST(Client, AProgressCallbackMayCallTheClientAndThrow) {
  auto mcp = Client::connect(shell_server(R"sh(
    take; printf '{"method":"notifications/progress","params":{"progressToken":%s,"progress":1}}\n' "$id"
    take; answer '{"structuredContent":7}'; cat >/dev/null
  )sh"));
  const auto on_progress = [&](const Progress&) {
    EXPECT_EQ(mcp.call_tool("inner").structured_content, Json(7));
    throw std::range_error("enough");
  };
  EXPECT_THROW(mcp.call_tool("outer", {}, {.on_progress = on_progress}), std::range_error);
}

TEST(Client, ACallbackMayDestroyTheClientWhileNoCallWaits) {
  std::optional<Client> mcp;
  std::latch connected(1);
  std::promise<void> destroyed;
  const auto on_log = [&](const LogMessage&) {
    connected.wait();
    mcp.reset();
    destroyed.set_value_at_thread_exit();
  };
  const std::string script = R"sh(
    sleep 0.1; echo '{"method":"notifications/message","params":{"level":"info","data":1}}'; take
  )sh";
  mcp = Client::connect(shell_server(script), {.on_log = on_log});
  connected.count_down();
  EXPECT_EQ(destroyed.get_future().wait_for(1min), std::future_status::ready);
}

TEST(Client, ItCanBeDestroyedWhileAHandlerIgnoresItsToken) {
  std::latch asked(1);
  std::latch destroyed(1);
  std::promise<bool> was_told;
  const auto stubborn = [&](const ElicitRequestUrlParams&, const std::stop_token& stop) {
    asked.count_down();
    destroyed.wait();
    was_told.set_value_at_thread_exit(stop.stop_requested());
    return ElicitResult{.action = ElicitAction::accept};
  };
  const std::string script = R"sh(
    page='{"method":"elicitation/create","params":{"mode":"url","message":"Go","url":"https://example.com"}}'
    take; answer '{"resultType":"input_required","inputRequests":{"a":'"$page"'}}'; take
  )sh";
  {
    auto mcp = Client::connect(shell_server(script), {.url_elicitation = stubborn});
    const std::jthread caller([&] { EXPECT_EQ(failure_of([&] { mcp.call_tool("a"); }), ErrorKind::closed); });
    asked.wait();
    mcp.close();
  }
  auto told = was_told.get_future();
  destroyed.count_down();
  EXPECT_TRUE(told.get());
}

TEST(Client, BytesThatAreNotUtf8AreRefusedOutwardsAndReplacedInwards) {
  auto mcp = Client::connect(shell_server(R"sh(take; answer "$(printf '{"structuredContent":"a\377"}')"; take)sh"));
  EXPECT_EQ(failure_of([&] { mcp.call_tool("a", {{"text", "\xFF"}}); }), ErrorKind::config);
  EXPECT_EQ(mcp.call_tool("a").structured_content, Json("a\uFFFD"));
}

TEST(Client, ThreadsShareItAndClosingLeavesNoDescriptor) {
  const auto descriptors = [] { return std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}); };
  const auto before = descriptors();
  auto mcp = Client::connect(shell_server(R"sh(
    while take; do n=${line#*'"n":'}; answer "{\"structuredContent\":${n%%\}*}}"; done
  )sh"));
  std::vector<std::jthread> callers(4);
  for (int caller = 0; caller < 4; ++caller) {
    callers[caller] = std::jthread([&mcp, caller] {
      for (int n = caller; n < 800; n += 4) EXPECT_EQ(mcp.call_tool("a", {{"n", n}}).structured_content, Json(n));
    });
  }
  callers.clear();
  mcp.close();
  EXPECT_EQ(descriptors(), before);
}

}  // namespace
