#include "websocket.hpp"

#include <fcntl.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>
#include <deque>
#include <thread>

#include "exchange.hpp"
#include "generated/constants.hpp"

namespace sextet::detail {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace websocket = beast::websocket;

/// A connection that libcurl has opened, through any proxy and TLS, as a stream for Beast.
class CurlStream {
 public:
  using executor_type = asio::io_context::executor_type;

  explicit CurlStream(asio::io_context& io) : socket_(io) {}
  ~CurlStream() { curl_multi_remove_handle(loop_.get(), easy_.get()); }

  /// The user's hook may add to `headers`.
  void connect(const Route& route, Headers& headers, const std::stop_token& stop) {
    CURL* handle = easy_.get();
    route.configure(handle);
    route.run_hook(handle, headers);
    route.set(handle, CURLOPT_URL, route.url.target.c_str());
    route.set(handle, CURLOPT_ERRORBUFFER, cause_.data());
    route.set(handle, CURLOPT_HTTPPROXYTUNNEL, 1L);
    route.set(handle, CURLOPT_CONNECT_ONLY, 1L);
    const CURLcode code = loop_.complete(handle, stop);
    if (code != CURLE_OK) {
      throw messages::unreachable(route.url.display(), cause_[0] == '\0' ? curl_easy_strerror(code) : cause_.data());
    }
    curl_socket_t socket = CURL_SOCKET_BAD;
    curl_easy_getinfo(handle, CURLINFO_ACTIVESOCKET, &socket);
    socket_.assign(fcntl(socket, F_DUPFD_CLOEXEC, 0));
  }

  executor_type get_executor() { return socket_.get_executor(); }

  template <class Buffers, class Done>
  void async_read_some(const Buffers& buffers, Done&& done) {
    transfer(Socket::wait_read, beast::buffers_front(buffers), erased(std::forward<Done>(done)));
  }

  template <class Buffers, class Done>
  void async_write_some(const Buffers& buffers, Done&& done) {
    const std::size_t size = asio::buffer_copy(asio::buffer(outgoing_), buffers);
    transfer(Socket::wait_write, asio::buffer(outgoing_, size), erased(std::forward<Done>(done)));
  }

  /// Ends the reads and writes that are waiting.
  friend void beast_close_socket(CurlStream& stream) { stream.socket_.cancel(); }

  /// libcurl ends the connection when the stream is destroyed.
  template <class Done>
  friend void async_teardown(beast::role_type /*role*/, CurlStream& stream, Done&& done) {
    asio::post(stream.get_executor(), beast::bind_front_handler(std::forward<Done>(done), beast::error_code()));
  }

 private:
  using Socket = asio::posix::basic_stream_descriptor<executor_type>;
  using Completion = std::function<void(beast::error_code, std::size_t)>;

  /// Beast's handlers cannot be copied, which `std::function` asks for.
  template <class Done>
  static Completion erased(Done done) {
    return [held = std::make_shared<Done>(std::move(done))](beast::error_code error, std::size_t size) {
      (*held)(error, size);
    };
  }

  void transfer(Socket::wait_type direction, asio::mutable_buffer buffer, const Completion& done) {
    std::size_t size = 0;
    CURLcode code = CURLE_OK;
    if (buffer.size() > 0) {
      code = direction == Socket::wait_read ? curl_easy_recv(easy_.get(), buffer.data(), buffer.size(), &size)
                                            : curl_easy_send(easy_.get(), buffer.data(), buffer.size(), &size);
    }
    if (code == CURLE_AGAIN) {
      return socket_.async_wait(direction, [this, direction, buffer, done](beast::error_code error) {
        if (error) return done(error, 0);
        transfer(direction, buffer, done);
      });
    }
    beast::error_code error;
    if (size == 0 && buffer.size() > 0) error = asio::error::eof;
    if (code != CURLE_OK) error = asio::error::connection_reset;
    asio::post(get_executor(), [done, error, size] { done(error, size); });
  }

  std::array<char, CURL_ERROR_SIZE> cause_{};
  /// Joins a frame's head to its payload.
  std::array<char, CURL_MAX_WRITE_SIZE> outgoing_{};
  Loop loop_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
  Socket socket_;
};

/// After `open`, only its own thread touches the socket.
class WebSocketChannel final : public Channel {
 public:
  WebSocketChannel(const Route& route, std::shared_ptr<ChannelSink> sink) : route_(route), sink_(std::move(sink)) {}

  ~WebSocketChannel() override {
    if (!thread_.joinable()) return;
    say_goodbye();
    io_.stop();
    thread_.join();
  }

  void open(const std::stop_token& stop) {
    Headers headers = route_.headers;
    socket_.next_layer().connect(route_, headers, stop);
    handshake(headers, stop);
    // The limit is applied as the message comes in, so that it can be told from a broken connection.
    socket_.read_message_max(0);
    io_.restart();
    read();
    thread_ = std::thread([this] { run(); });
  }

  void send(std::string message) override {
    asio::post(io_, [this, message = std::move(message)]() mutable { queue(std::move(message)); });
  }

 private:
  void handshake(const Headers& headers, const std::stop_token& stop) {
    socket_.set_option(websocket::stream_base::decorator([headers](websocket::request_type& request) {
      for (const auto& [name, value] : headers) request.set(name, value);
      request.set(beast::http::field::sec_websocket_protocol, std::string(constants::web_socket_protocol));
    }));
    const Url& url = route_.url;
    const std::string host = url.origin.substr(url.origin.rfind('/') + 1);
    beast::error_code error = asio::error::operation_aborted;
    socket_.async_handshake(response_, host, url.target.substr(url.origin.size()),
                            [&error](beast::error_code outcome) { error = outcome; });
    const std::stop_callback on_stop(stop, [this] { io_.stop(); });
    io_.run();
    if (!error) return;
    if (error != websocket::error::upgrade_declined) throw messages::unreachable(url.display(), error.message());
    const int status = static_cast<int>(response_.result_int());
    if (classify_http_status(status) == HttpStatus::unauthorized) {
      throw messages::unauthorized(url.display(), status, {.status = status});
    }
    throw messages::http_status(url.display(), status, error.message(), {.status = status});
  }

  void say_goodbye() noexcept {
    try {
      asio::post(io_, [this] { queue(std::nullopt); });
      sleep_until(after(route_.settings.close_timeout / 2), finished_.get_token());
    } catch (...) {
      // The connection ends either way.
      return;
    }
  }

  void run() {
    try {
      io_.run();
    } catch (...) {
      sink_->closed(current_cause());
    }
    finished_.request_stop();
  }

  void read() {
    socket_.async_read_some(incoming_, CURL_MAX_WRITE_SIZE, [this](beast::error_code error, std::size_t /*size*/) {
      if (error) return sink_->closed(error.message());
      const std::string_view text(static_cast<const char*>(incoming_.data().data()), incoming_.size());
      if (std::ssize(text) > route_.settings.max_message_bytes) return sink_->message(text);
      if (socket_.is_message_done()) {
        if (socket_.got_text()) sink_->message(text);
        incoming_ = {};
      }
      read();
    });
  }

  /// Nothing in place of a message closes the socket.
  void queue(std::optional<std::string> message) {
    queued_.push_back(std::move(message));
    if (queued_.size() == 1) write();
  }

  void write() {
    if (!queued_.front()) return socket_.async_close(websocket::close_code::normal, [](beast::error_code) {});
    socket_.async_write(asio::buffer(*queued_.front()), [this](beast::error_code error, std::size_t /*size*/) {
      if (error) return sink_->closed(error.message());
      queued_.pop_front();
      if (!queued_.empty()) write();
    });
  }

  const Route& route_;
  std::shared_ptr<ChannelSink> sink_;
  websocket::response_type response_;
  beast::flat_buffer incoming_;
  std::deque<std::optional<std::string>> queued_;
  asio::io_context io_;
  websocket::stream<CurlStream, false> socket_{io_};
  std::stop_source finished_;
  std::thread thread_;
};

class WebSocketTransport final : public Transport {
 public:
  explicit WebSocketTransport(Route route) : route_(std::move(route)) {}

  std::unique_ptr<Channel> open(std::shared_ptr<ChannelSink> sink, std::stop_token stop) override {
    auto channel = std::make_unique<WebSocketChannel>(route_, std::move(sink));
    channel->open(stop);
    return channel;
  }

 private:
  const Route route_;
};

}  // namespace

std::shared_ptr<Transport> web_socket_transport(Route route) {
  return std::make_shared<WebSocketTransport>(std::move(route));
}

}  // namespace sextet::detail
