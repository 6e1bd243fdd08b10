// cpp-httplib parses the requests and writes the replies. It is kept away from the socket, since it bounds neither a
// request's head nor the time that one may take.
#include "web/http/conversation.hpp"

#include <httplib.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "web/limits.hpp"

namespace hubble::web {
namespace {

// The page may load nothing from elsewhere, be shown inside no other, and leave its token in no cache or referrer.
const httplib::Headers standing_headers{
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

// No route serves ranges, and the library would match them by a recursive regular expression before any screening.
std::string without_ranges(std::string_view head) {
  std::string kept;
  for (const std::string_view line : lines(head)) {
    if (!line.empty() && !lower(line).starts_with("range")) kept.append(line).append("\r\n");
  }
  return kept + "\r\n";
}

// Reads one head from memory, and writes to the connection.
class HeadStream : public httplib::Stream {
 public:
  HeadStream(std::string head, const Connection& connection) : head_(std::move(head)), connection_(connection) {}

  ssize_t read(char* bytes, size_t most) override {
    const size_t count = head_.copy(bytes, most, position_);
    position_ += count;
    return static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, size_t count) override {
    return connection_.write({bytes, count}) ? static_cast<ssize_t>(count) : -1;
  }
  socket_t socket() const override { return connection_.socket(); }
  bool is_readable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*address*/, int& /*port*/) const override {}

  // NOLINTBEGIN(modernize-use-override): each of these is virtual in only some versions of the library.
  void get_local_ip_and_port(std::string& /*address*/, int& /*port*/) const {}
  bool is_writable() const { return true; }
  bool wait_readable() const { return true; }
  bool wait_writable() const { return true; }
  time_t duration() const { return 0; }
  // NOLINTEND(modernize-use-override)

 private:
  std::string head_;
  size_t position_ = 0;
  const Connection& connection_;
};

std::optional<uint64_t> body_length(const Request& request) {
  const std::string text = request.header("content-length").value_or("0");
  return text.find_first_not_of("0123456789") == std::string::npos ? parse_count(text) : std::nullopt;
}

std::optional<Reply> screen_body(const Request& request) {
  const std::optional<uint64_t> length = body_length(request);
  if (!length || request.header("transfer-encoding")) return Reply{411, "send the body with its Content-Length\n"};
  if (*length > limits::body_bytes) {
    return Reply{413, fmt::format("a body may have {} bytes at most; send it in parts\n", limits::body_bytes)};
  }
  return std::nullopt;
}

void fill(httplib::Response& response, Reply reply) {
  response.status = reply.status;
  if (!reply.stream) {
    response.set_header("Content-Type", reply.type);
    response.body = std::move(reply.body);
    return;
  }
  response.set_chunked_content_provider(
      reply.type, [stream = std::move(reply.stream)](size_t /*offset*/, httplib::DataSink& sink) {
        stream([&](std::string_view bytes) { return sink.write(bytes.data(), bytes.size()); });
        sink.done();
        return true;
      });
}

class Conversation : httplib::Server {
 public:
  Conversation(Connection& connection, const Site& site) : connection_(connection), site_(site) {
    svr_sock_ = connection.socket();  // Without one, the library takes itself for stopped and ends streams.
    set_default_headers(standing_headers);
    set_keep_alive_timeout(limits::idle_time.count());
    set_keep_alive_max_count(1 << 30);
    set_pre_routing_handler([this](const httplib::Request& /*parsed*/, httplib::Response& response) {
      fill(response, refusal_ ? std::move(*refusal_) : site_.answer(request_));
      return HandlerResponse::Handled;
    });
  }

  // Whether the connection may go on.
  bool exchange(std::string_view head) {
    HeadStream stream(without_ranges(head), connection_);
    accepted_ = false;
    bool closed = false;
    const bool written = process(*this, stream, closed, [this](httplib::Request& parsed) { take(parsed); });
    return written && accepted_ && !closed;
  }

 private:
  // Later versions of the library also want the addresses.
  template <class Self>
  static bool process(Self& self, HeadStream& stream, bool& closed,
                      const std::function<void(httplib::Request&)>& take) {
    if constexpr (requires { self.process_request(stream, false, closed, take); }) {
      return self.process_request(stream, false, closed, take);
    } else {
      return self.process_request(stream, "", 0, "", 0, false, closed, take);
    }
  }

  void take(httplib::Request& parsed) {
    request_ = {
        parsed.method, parsed.path, {parsed.params.begin(), parsed.params.end()}, {}, connection_.local_address()};
    for (const auto& [name, value] : parsed.headers) {
      const auto [entry, is_new] = request_.headers.emplace(lower(name), value);
      if (!is_new) entry->second += "," + value;
    }
    refusal_ = site_.screen(request_);
    if (!refusal_) {
      connection_.trusted = true;
      refusal_ = screen_body(request_);
    }
    if (!refusal_ && !connection_.read_body(*body_length(request_), request_.body)) {
      refusal_ = Reply{408, "the body did not arrive in time\n"};
    }
    accepted_ = !refusal_;
    // The library is to read no body, and to spend no time on compressing the reply.
    parsed.headers.clear();
    if (refusal_) parsed.set_header("Connection", "close");
  }

  Connection& connection_;
  const Site& site_;
  Request request_;
  std::optional<Reply> refusal_;
  bool accepted_ = false;
};

}  // namespace

void converse(Connection& connection, const Site& site) {
  Conversation conversation(connection, site);
  std::string head;
  Connection::Arrival arrival = connection.read_head(head);
  while (arrival == Connection::Arrival::whole && conversation.exchange(head)) arrival = connection.read_head(head);
  if (arrival == Connection::Arrival::too_long) turn_away(connection, 431, "The request's head is too long");
  if (arrival == Connection::Arrival::too_slow) turn_away(connection, 408, "The request did not arrive in time");
  connection.finish(std::chrono::seconds(1));
}

void turn_away(const Connection& connection, int status, std::string_view reason) {
  connection.write(fmt::format("HTTP/1.1 {0} {1}\r\nConnection: close\r\nContent-Length: {2}\r\n\r\n{1}\n", status,
                               reason, reason.size() + 1));
}

}  // namespace hubble::web
