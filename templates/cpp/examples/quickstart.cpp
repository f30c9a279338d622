// quickstart http://127.0.0.1:3000/mcp
#include <iostream>
#include <sextet/sextet.hpp>

int main(int argc, char** argv) try {
  auto mcp = sextet::Client::connect(argc > 1 ? argv[1] : "");
  std::cout << "era: " << to_string(mcp.get_era()) << '\n';
  for (const auto& tool : mcp.tools()) std::cout << "tool: " << tool.name << '\n';

  const auto show = [](const sextet::Progress& report) { std::cout << "progress: " << report.progress << '\n'; };
  const auto result = mcp.call_tool("count", {{"to", 2}}, {.on_progress = show});
  for (const auto& block : result.content) {
    if (const auto* text = std::get_if<sextet::TextContent>(&block)) std::cout << "result: " << text->text << '\n';
  }

  const auto note = mcp.read_resource(sextet::expand_template("note:///{name}", {{"name", "to do"}}));
  std::cout << "resource: " << std::get<sextet::TextResourceContents>(note.contents.at(0)).text << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
