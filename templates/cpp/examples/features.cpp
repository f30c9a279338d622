// features http://127.0.0.1:3000/mcp
#include <future>
#include <iostream>
#include <sextet/sextet.hpp>

using sextet::Client;

std::string text(const sextet::CallToolResult& result) {
  return std::get<sextet::TextContent>(result.content.at(0)).text;
}

// The same handlers answer in both eras, also from inside a task.
void input_and_tasks(const std::string& url) {
  const auto fill_in = [](const sextet::ElicitRequestFormParams&, const std::stop_token&) {
    return sextet::ElicitResult{.action = sextet::ElicitAction::accept, .content = {{{"name", "Ada"}}}};
  };
  const auto decline = [](const sextet::ElicitRequestUrlParams&, const std::stop_token&) {
    return sextet::ElicitResult{.action = sextet::ElicitAction::decline};
  };
  const std::vector<sextet::Root> roots{{.uri = "file:///project"}};
  auto mcp = Client::connect(url, {.roots = roots, .elicitation = fill_in, .url_elicitation = decline});
  std::cout << "form: " << text(mcp.call_tool("welcome")) << '\n';
  std::cout << "page: " << text(mcp.call_tool("visit")) << '\n';
  const sextet::Json seen = mcp.call_tool("roots").structured_content.value();
  std::cout << "root: " << seen["roots"].items().at(0)["uri"].as_string() << '\n';

  // call_tool waits for a task. With start_tool you keep its id, and any client can wait.
  std::cout << "task: " << text(mcp.call_tool("reindex", {{"questions", 1}})) << '\n';
  const std::string task_id = mcp.start_tool("reindex").task.value().task_id;
  mcp.close();
  std::cout << "picked up: " << text(Client::connect(url).wait_for_task(task_id)) << '\n';
}

void subscriptions(const std::string& url) {
  std::promise<std::string> updated;
  auto mcp = Client::connect(url, {.on_resource_updated = [&](const auto& change) { updated.set_value(change.uri); }});
  mcp.subscribe("memo:///welcome");
  mcp.call_tool("touch", {{"what", "memo:///welcome"}});
  std::cout << "updated: " << updated.get_future().get() << '\n';
}

// `proxy`, `ca_file` and `cert_file` go here too. The hook may call curl_easy_setopt on its handle.
void http_settings(const std::string& url) {
  const auto hook = [](void* /*curl*/, sextet::Headers& headers) { headers["user-agent"] = "features"; };
  auto mcp = Client::connect(url, {.read_cache = true, .headers = {{"x-team", "red"}}, .http_client = hook});
  const auto memo = mcp.read_resource("memo:///welcome", {.headers = {{"x-trace", "1"}}, .refresh = true});
  std::cout << "read: " << std::get<sextet::TextResourceContents>(memo.contents.at(0)).text << '\n';
  try {
    mcp.request("example/unknown", {{"n", 1}});
  } catch (const sextet::Error& error) {
    std::cout << "refused: " << to_string(error.kind()) << ' ' << error.details().code.value_or(0) << '\n';
  }
}

// A transport of your own. This one is a server that can only describe itself.
struct InMemory : sextet::Transport {
  struct Line : sextet::Channel {
    void send(std::string message) override {
      const auto result = sextet::Json::parse(R"({"supportedVersions": ["2026-07-28"], "capabilities": {}})");
      const sextet::Json response{{"jsonrpc", "2.0"}, {"id", sextet::Json::parse(message)["id"]}, {"result", result}};
      sink->message(response.text());
    }

    std::shared_ptr<sextet::ChannelSink> sink;
  };

  std::unique_ptr<sextet::Channel> open(std::shared_ptr<sextet::ChannelSink> sink, std::stop_token /*stop*/) override {
    auto line = std::make_unique<Line>();
    line->sink = std::move(sink);
    return line;
  }
};

int main(int argc, char** argv) try {
  const std::string url = argc > 1 ? argv[1] : "";
  input_and_tasks(url);
  subscriptions("ws" + url.substr(4));
  http_settings(url);
  std::cout << "own transport: " << to_string(Client::connect(std::make_shared<InMemory>()).get_era()) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
