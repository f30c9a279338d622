#include <gtest/gtest.h>

#include <fstream>
#include <sextet/sextet.hpp>

#include "../src/framing.hpp"
#include "../src/headers.hpp"
#include "../src/param_headers.hpp"

namespace {

using namespace sextet;

std::vector<Json> vectors(std::string_view kind) {
  std::ifstream file(SEXTET_VECTORS);
  auto items = Json::parse(std::string(std::istreambuf_iterator<char>(file), {}))[kind].items();
  EXPECT_FALSE(items.empty());
  return items;
}

std::vector<std::vector<std::string_view>> chunkings(std::string_view bytes) {
  std::vector<std::vector<std::string_view>> all(1);
  for (std::size_t at = 0; at < bytes.size(); ++at) all[0].push_back(bytes.substr(at, 1));
  for (std::size_t cut = 0; cut <= bytes.size(); ++cut) all.push_back({bytes.substr(0, cut), bytes.substr(cut)});
  return all;
}

template <class Parser, class... Arguments>
void check_framing(std::string_view kind, Arguments&... arguments) {
  for (const Json& vector : vectors(kind)) {
    SCOPED_TRACE(vector["name"]);
    const std::string input = vector["input"].as_string();
    std::vector<std::string> output;
    for (const Json& message : vector["output"].items()) output.push_back(message.as_string());
    for (const auto& chunks : chunkings(input)) {
      Parser parser(vector.find("limit").value_or(1000).as_integer(), arguments...);
      std::vector<std::string> seen;
      const auto keep = [&](std::string_view message) { seen.emplace_back(message); };
      const bool fits = std::all_of(chunks.begin(), chunks.end(), [&](auto chunk) { return parser.feed(chunk, keep); });
      EXPECT_EQ(seen, output);
      EXPECT_EQ(!fits, vector.find("tooLarge").value_or(false).as_bool());
    }
  }
}

TEST(Vectors, Lines) { check_framing<detail::LineParser>("lines"); }

TEST(Vectors, Events) {
  detail::EventPosition position;
  check_framing<detail::EventParser>("events", position);
}

TEST(Vectors, EventPositions) {
  for (const Json& vector : vectors("eventPositions")) {
    const std::string input = vector["input"].as_string();
    for (const auto& chunks : chunkings(input)) {
      detail::EventPosition position;
      detail::EventParser parser(1000, position);
      for (const auto chunk : chunks) parser.feed(chunk, [](std::string_view) {});
      const Json seen{{"id", position.last_event_id}, {"retry", position.retry ? position.retry->count() : -1}};
      EXPECT_EQ(seen, vector["output"]) << vector["name"];
    }
  }
}

TEST(Vectors, ParamHeaders) {
  for (const Json& vector : vectors("paramHeaders")) {
    const auto found = detail::find_param_headers(JsonObject::parse(vector["input"].as_string()));
    const auto* headers = std::get_if<detail::ParamHeaders>(&found);
    EXPECT_EQ(headers == nullptr ? Json() : Json(*headers), vector["output"]) << vector["name"];
  }
}

TEST(Vectors, HeaderValues) {
  for (const Json& vector : vectors("headerValues")) {
    EXPECT_EQ(detail::encode_header_value(vector["input"].as_string()), vector["output"].as_string());
  }
}

TEST(Vectors, CredentialUrls) {
  for (const Json& vector : vectors("credentialUrls")) {
    const detail::Url url = detail::parse_endpoint(vector["input"].as_string());
    EXPECT_EQ(detail::may_carry_credentials(url, false), vector["output"].as_bool()) << vector["name"];
    EXPECT_TRUE(detail::may_carry_credentials(url, true));
  }
}

}  // namespace
