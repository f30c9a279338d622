// ours <era> <warm-up calls> <calls> <text> <url | command args...>
#include <chrono>
#include <ctime>
#include <iostream>
#include <sextet/sextet.hpp>
#include <string>
#include <vector>

namespace {

void echo(sextet::Client& client, const std::string& text, int calls) {
  for (int call = 0; call < calls; ++call) {
    const auto result = client.call_tool("echo", {{"text", text}});
    if (std::get<sextet::TextContent>(result.content.at(0)).text != text) throw std::runtime_error("wrong result");
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const std::string& text = args.at(3);
  const std::string& target = args.at(4);
  const sextet::Command command{.command = target, .args = {args.begin() + 5, args.end()}};
  auto client = target.starts_with("http:") ? sextet::Client::connect(target) : sextet::Client::connect(command);

  echo(client, text, std::stoi(args[1]));
  const std::clock_t start_cpu = std::clock();
  const auto start = std::chrono::steady_clock::now();
  echo(client, text, std::stoi(args[2]));
  const double cpu = static_cast<double>(std::clock() - start_cpu) / CLOCKS_PER_SEC;
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  std::cout << sextet::Json{{"cpuSeconds", cpu}, {"wallSeconds", wall.count()}} << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
