#include <gtest/gtest.h>

#include <cmath>
#include <sextet/sextet.hpp>

namespace {

using namespace sextet;

TEST(Json, IsBuiltFromBraces) {
  const JsonObject value{
      {"a", 1}, {"b", {{"c", "x\n\x01"}}}, {"d", Json::array({true, nullptr, 0.5})}, {"e", std::vector{1, 2}}};
  EXPECT_EQ(value.text(), R"({"a":1,"b":{"c":"x\n\u0001"},"d":[true,null,0.5],"e":[1,2]})");
  EXPECT_EQ(value["b"]["c"].as_string(), "x\n\x01");
  EXPECT_FALSE(value.find("z"));
  EXPECT_THROW(value["z"], JsonError);
  EXPECT_THROW(Json(std::nan("")), JsonError);
}

TEST(Json, KeepsNumbersAndLosesLineBreaks) {
  const Json value = Json::parse("{\n \"n\": [ 123456789012345678901234567890, 1.10, 1e999 ],\r\n \"s\": \" \" }\n");
  EXPECT_EQ(value.text(), R"({"n":[123456789012345678901234567890,1.10,1e999],"s":" "})");
  EXPECT_THROW((void)value["n"].items()[0].as_integer(), JsonError);
}

TEST(Json, RefusesWhatIsNotJson) {
  for (const char* text : {"", "{", "[1,]", "[1]]", "1],[2", "1,2", "1 2", R"({"a":tru})", R"({"a":01})", "[-]", "1.",
                           R"({"a":})", R"([["a":1]]])", R"("\x")", "\"\xFF\"", "nul", R"({"a":1}})", "]", "[}"}) {
    EXPECT_THROW(Json::parse(text), JsonError) << text;
  }
}

TEST(Json, RefusesGreatDepthWithoutCrashing) {
  EXPECT_THROW(Json::parse(std::string(100000, '[') + std::string(100000, ']')), JsonError);
}

TEST(Json, ReadsHalfASurrogatePairAsAReplacement) {
  EXPECT_EQ(Json::parse(R"("\ud83c\udfbb \\ud83c \ud83c")").as_string(), "🎻 \\ud83c \uFFFD");
}

TEST(Models, KeepWhatTheyDoNotKnow) {
  const Json text = Json::parse(R"({"type":"text","text":"a","annotations":{"audience":["user","robot"]},"k\"":1})");
  const auto block = decode<ContentBlock>(text);
  const auto& audience = *std::get<TextContent>(block).annotations->audience;
  EXPECT_TRUE(audience[0] == Role::user);
  EXPECT_EQ(to_string(audience[1]), "robot");
  EXPECT_EQ(encode(block), text);
  EXPECT_TRUE(block == decode<ContentBlock>(text));
}

TEST(UriTemplate, CountsAPrefixInCharactersAndKeepsEscapes) {
  EXPECT_EQ(expand_template("{a:2}{+b}", {{"a", "é世x"}, {"b", "%20%zz"}}), "%C3%A9%E4%B8%96%20%25zz");
  for (const char* pattern : {"{}", "}", "{a:0}", "{a,}", "{=a}"}) {
    EXPECT_THROW(expand_template(pattern, {}), Error) << pattern;
  }
}

}  // namespace
