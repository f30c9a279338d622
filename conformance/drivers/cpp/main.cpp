// The C++ driver. docs/conformance.md describes what it reads and writes.
#include <future>
#include <iostream>
#include <list>
#include <mutex>

#include "peers.hpp"

namespace driver {
namespace {

using sextet::Client;
using sextet::Json;
using sextet::JsonObject;

template <class Target>
void assign_if_given(Target& target, const Json& owner, std::string_view key) {
  if (const auto value = owner.find(key)) assign(target, *value);
}

JsonObject describe(const sextet::Error& error) {
  JsonObject described{{"kind", to_string(error.kind())}, {"message", error.what()}};
  const auto& [code, data, status, headers, body, task_id, result] = error.details();
  if (code) described.append("code", *code);
  if (data) described.append("data", *data);
  if (status) described.append("status", *status).append("headers", headers).append("body", body);
  if (task_id) described.append("taskId", *task_id);
  if (result) described.append("result", sextet::encode(*result));
  return described;
}

sextet::ResourceSubscriptions subscription_policy(const Json& given) {
  if (given == Json("all")) return sextet::AllResources();
  if (given.type() == sextet::JsonType::object) {
    return
        [prefix = given["prefix"].as_string()](const sextet::Resource& item) { return item.uri.starts_with(prefix); };
  }
  std::vector<std::string> uris;
  if (given != Json("none")) assign(uris, given);
  return uris;
}

Client open(std::int64_t number, const Json& endpoint, sextet::ClientOptions options) {
  if (endpoint.find("ownClient")) {
    options.http_client = [](void* /*curl*/, sextet::Headers& headers) { headers["x-own-client"] = "yes"; };
  }
  if (endpoint.find("tunnel")) return Client::connect(new_tunnel(number), options);
  if (const auto url = endpoint.find("url")) return Client::connect(url->as_string(), options);
  sextet::Command command{.command = endpoint["command"].as_string()};
  assign_if_given(command.args, endpoint, "args");
  assign_if_given(command.env, endpoint, "env");
  assign_if_given(command.inherit_env, endpoint, "inheritEnv");
  assign_if_given(command.cwd, endpoint, "cwd");
  return Client::connect(command, options);
}

sextet::CallOptions call_options(const Json& order, const std::stop_token& stop) {
  const Json given = order["options"];
  sextet::CallOptions options{.stop = stop};
  assign_if_given(options.timeout, given, "timeout");
  assign_if_given(options.deadline, given, "deadline");
  assign_if_given(options.headers, given, "headers");
  assign_if_given(options.meta, given, "meta");
  assign_if_given(options.refresh, given, "refresh");
  if (given.find("progress") == Json(true)) {
    options.on_progress = [id = order["id"]](const sextet::Progress& progress) {
      report({{"event", "onProgress"}, {"id", id}, {"value", sextet::encode(progress)}});
    };
  }
  return options;
}

Json call(Client& client, const Json& order, const std::stop_token& stop) {
  const std::string method = order["method"].as_string();
  const sextet::CallOptions options = call_options(order, stop);
  if (method == "getEra") return sextet::encode(client.get_era());
  if (method == "getServer") return sextet::encode(client.get_server());
  if (method == "inspectCatalog") return sextet::encode(client.inspect_catalog(options));
  if (method == "discover") {
    const auto result = client.discover(options);
    return result ? sextet::encode(*result) : Json();
  }
  const Json params = order["params"];
  const auto text = [&](std::string_view key) { return params[key].as_string(); };
  const auto object = [&](std::string_view key) { return params.find(key).value_or(JsonObject()).as_object(); };
  if (method == "startTool") return sextet::encode(client.start_tool(text("name"), object("arguments"), options));
  if (method == "getTask") return sextet::encode(client.get_task(text("taskId"), options));
  if (method == "waitForTask") return sextet::encode(client.wait_for_task(text("taskId"), options));
  if (method == "request") return client.request(text("method"), object("params"), options);
  if (method == "setLogLevel") {
    client.set_log_level(sextet::LoggingLevel(text("level")), options);
  } else if (method == "subscribe") {
    client.subscribe(text("uri"), options);
  } else if (method == "unsubscribe") {
    client.unsubscribe(text("uri"), options);
  } else if (method == "setRoots") {
    client.set_roots(sextet::decode<sextet::ListRootsResult>(params).roots);
  } else {
    return call_method(client, method, params, options);
  }
  return nullptr;
}

Json expand_template(const Json& order) {
  sextet::TemplateVariables variables;
  for (const auto& [name, value] : order["variables"].members()) {
    if (value.type() == sextet::JsonType::array) {
      assign(variables[name].emplace<std::vector<std::string>>(), value);
    } else {
      variables[name] = value.as_string();
    }
  }
  return sextet::expand_template(order["template"].as_string(), variables);
}

class Driver {
 public:
  /// Runs each order on a thread of its own. A call is listed before the next order is read, so a cancel finds it.
  void take(const Json& order) {
    running_.remove_if([](const Running& each) { return each.done.wait_for(std::chrono::seconds(0)) == ready; });
    if (take_at_once(order)) return report({{"id", order["id"]}, {"result", nullptr}});
    const std::stop_source stop;
    running_.push_back(
        {order["id"], stop, std::async(std::launch::async, &Driver::handle, this, order, stop.get_token())});
  }

  void close_clients() {
    const std::scoped_lock lock(mutex_);
    for (auto& [number, client] : clients_) client.close();
  }

 private:
  struct Running {
    Json id;
    std::stop_source stop;
    std::future<void> done;
  };

  static constexpr auto ready = std::future_status::ready;

  /// Returns false unless it is one of the orders that must keep their sequence.
  bool take_at_once(const Json& order) {
    const std::string op = order["op"].as_string();
    if (op == "cancel") {
      for (Running& each : running_) {
        if (each.id == order["target"]) each.stop.request_stop();
      }
    } else if (op == "answer") {
      take_answer(order);
    } else if (op == "deliver" || op == "hangUp") {
      take_tunnel_order(order);
    } else {
      return false;
    }
    return true;
  }

  void handle(const Json& order, const std::stop_token& stop) {
    const Json id = order["id"];
    try {
      report({{"id", id}, {"result", perform(order, stop)}});
    } catch (const sextet::Error& error) {
      report({{"id", id}, {"error", describe(error)}});
    } catch (const std::exception& error) {
      report({{"id", id}, {"error", {{"kind", "driver"}, {"message", error.what()}}}});
    }
  }

  Json perform(const Json& order, const std::stop_token& stop) {
    const std::string op = order["op"].as_string();
    if (op == "call") return call(client_of(order), order, stop);
    if (op == "roundTrip") return round_trip(order["type"].as_string(), order["value"]);
    if (op == "expandTemplate") return expand_template(order);
    if (op == "connect") {
      connect(order);
    } else if (op == "close") {
      client_of(order).close();
    } else {
      throw std::invalid_argument("unknown op " + op);
    }
    return nullptr;
  }

  void connect(const Json& order) {
    const std::int64_t number = order["client"].as_integer();
    const Report forward = [number](const std::string& event, const Json& value) {
      report({{"event", event}, {"client", number}, {"value", value}});
    };
    sextet::ClientOptions options;
    for (const auto& [name, value] : order["options"].members()) {
      if (name == "resourceSubscriptions") {
        options.resource_subscriptions = subscription_policy(value);
      } else {
        set_option(options, name, value);
      }
    }
    for (const Json& name : order["handlers"].items()) {
      set_handler(options, name.as_string(), ask_runner(number, name.as_string()));
    }
    for (const Json& name : order["callbacks"].items()) set_callback(options, name.as_string(), forward);
    Client client = open(number, order["endpoint"], options);
    const std::scoped_lock lock(mutex_);
    clients_.emplace(number, std::move(client));
  }

  Client& client_of(const Json& order) {
    const std::scoped_lock lock(mutex_);
    return clients_.at(order["client"].as_integer());
  }

  std::mutex mutex_;
  std::map<std::int64_t, Client> clients_;
  std::list<Running> running_;
};

}  // namespace
}  // namespace driver

int main() {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  driver::Driver driver;
  for (std::string line; std::getline(std::cin, line);) driver.take(sextet::Json::parse(line));
  driver.close_clients();
}
