#include "../src/output.hpp"

#include <gtest/gtest.h>

namespace {

using namespace sextet;

bool passes(std::string_view schema, std::string_view value) {
  return !detail::compile_validator(JsonObject::parse(schema))(Json::parse(value));
}

TEST(Output, TellsGoodValuesFromBadOnes) {
  const std::vector<std::array<const char*, 3>> schemas_with_good_and_bad{
      {R"({"type":"integer"})", "1.0", "1.5"},
      {R"({"type":"number"})", "1", R"("1")"},
      {R"({"type":"string","format":"date","maxLength":2})", R"("é世")", R"("abc")"},
      {R"({"prefixItems":[{"type":"string"}],"items":{"type":"integer"}})", R"(["a",1])", R"(["a","b"])"},
      {R"({"prefixItems":[true,true],"items":false})", "[1]", "[1,2,3]"},
      {R"({"$ref":"#/$defs/a","minimum":2,"$defs":{"a":{"type":"integer"}}})", "2", "1"},
      {R"({"properties":{"next":{"$ref":"#"}},"type":"object"})", R"({"next":{"next":{}}})", R"({"next":{"next":1}})"},
      {R"({"dependentRequired":{"a":["b"]}})", R"({"a":1,"b":1})", R"({"a":1})"},
      {R"({"properties":{"a":true},"additionalProperties":false})", R"({"a":1})", R"({"b":1})"},
      {R"({"propertyNames":{"type":"string","enum":["1","a"]}})", R"({"1":1,"a":1})", R"({"b":1})"},
      {R"({"oneOf":[{"type":"integer"},{"minimum":2}]})", "1", "3"},
      {R"({"if":{"type":"string"},"then":{"minLength":2}})", "1", R"("a")"},
      {R"({"dependentSchemas":{"a":{"required":["b"]},"c":false}})", R"({"a":1,"b":1})", R"({"c":1})"},
      {R"({"contains":{"const":1},"uniqueItems":true})", R"([1,"1"])", "[2]"},
      {R"({"items":false})", "[]", "[1]"},
      {R"({"enum":[1,"2"]})", "1.0", "2"},
  };
  for (const auto& [schema, good, bad] : schemas_with_good_and_bad) {
    EXPECT_TRUE(passes(schema, good)) << schema;
    EXPECT_FALSE(passes(schema, bad)) << schema;
  }
}

TEST(Output, WhatIsNotCheckedFailsNoGoodValue) {
  EXPECT_TRUE(passes(R"({"not":{"pattern":"^a"}})", R"("b")"));
  EXPECT_TRUE(passes(R"({"oneOf":[{"multipleOf":2},{"multipleOf":3}]})", "4"));
  EXPECT_TRUE(passes(R"({"patternProperties":{"^a":true},"additionalProperties":false})", R"({"ab":1})"));
  EXPECT_TRUE(passes(R"({"contains":{"type":"string"},"minContains":0})", "[1]"));
  EXPECT_TRUE(passes(R"({"type":"integer","minimum":0})", "18446744073709551615"));
}

TEST(Output, RefusesReferencesThatLeadOutOrLoop) {
  for (const char* schema : {R"({"$ref":"other.json"})", R"({"$ref":"#/absent"})", R"({"anyOf":[{"$ref":"#"}]})"}) {
    EXPECT_THROW(detail::compile_validator(JsonObject::parse(schema)), std::invalid_argument) << schema;
  }
}

}  // namespace
