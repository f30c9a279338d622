#include "../src/callbacks.hpp"

#include <gtest/gtest.h>

#include <latch>

namespace {

using namespace sextet;
using namespace std::chrono_literals;

class CallbackQueue : public testing::Test {
 protected:
  std::vector<std::string> seen;
  detail::Callbacks callbacks{std::make_shared<const ClientOptions>(ClientOptions{
      .max_queued_callbacks = 2,
      .on_warning = [this](const std::string& text) { seen.push_back(text); },
  })};
};

TEST_F(CallbackQueue, DropsTheNewestJobsAndSaysHowMany) {
  std::latch started(1);
  std::latch filled(1);
  callbacks.push([&] {
    started.count_down();
    filled.wait();
  });
  started.wait();
  for (const char* job : {"1", "2", "3", "4", "5"}) callbacks.push([this, job] { seen.emplace_back(job); });
  filled.count_down();
  callbacks.close(detail::after(1min));
  ASSERT_EQ(seen.size(), 3U);
  EXPECT_EQ(seen[0] + seen[1], "12");
  EXPECT_TRUE(seen[2].starts_with("Dropped 3 ")) << seen[2];
}

TEST_F(CallbackQueue, GoesOnAfterAJobThatThrows) {
  callbacks.push([] { throw std::runtime_error("first"); });
  callbacks.push([this] { seen.emplace_back("second"); });
  callbacks.close(detail::after(1min));
  ASSERT_EQ(seen.size(), 2U);
  EXPECT_TRUE(seen[0].ends_with("first")) << seen[0];
  EXPECT_EQ(seen[1], "second");
}

}  // namespace
