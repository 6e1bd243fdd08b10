// HTTP itself, which Boost.Beast parses and formats.
#include "web/http/conversation.hpp"

#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <boost/beast/http.hpp>
#include <charconv>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::web {
namespace {

namespace http = boost::beast::http;
using Parser = http::request_parser<http::empty_body>;

// The page may load nothing from elsewhere, be shown inside no other, and leave its token in no cache or referrer.
constexpr std::pair<const char*, const char*> standing_headers[]{
    {"Cache-Control", "no-store"},
    {"Content-Security-Policy",
     "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "same-origin"},
    {"X-Content-Type-Options", "nosniff"}};

// Turns each %XX of a URL into its byte.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i];
    if (uint8_t coded = 0; byte == '%' && i + 2 < text.size() &&
                           std::from_chars(&text[i + 1], &text[i + 2] + 1, coded, 16).ptr == &text[i + 2] + 1) {
      byte = coded;
      i += 2;
    }
    plain.push_back(static_cast<char>(byte));
  }
  return plain;
}

// What comes before the first `mark`, and what comes after it.
std::pair<std::string_view, std::string_view> halves(std::string_view text, char mark) {
  const size_t at = text.find(mark);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

Request request_of(const Parser::value_type& head, const std::string& local_address) {
  const auto [path, query] = halves({head.target().data(), head.target().size()}, '?');
  Request request{.method = std::string(head.method_string()), .path = unescaped(path), .local_address = local_address};
  for (const std::string_view pair : split(query, '&')) {
    const auto [name, value] = halves(pair, '=');
    request.query.emplace(unescaped(name), unescaped(value));
  }
  for (const auto& field : head) {
    const auto [entry, is_new] = request.headers.try_emplace(lower(std::string(field.name_string())));
    entry->second += (is_new ? "" : ",") + std::string(field.value());
  }
  return request;
}

// False if the client has gone or stalled.
bool send_reply(Connection& connection, const Reply& reply, bool keep_alive, bool head_only = false) {
  http::response<http::empty_body> head(static_cast<http::status>(reply.status), 11);
  for (const auto& [name, value] : standing_headers) head.set(name, value);
  head.set(http::field::content_type, reply.type);
  head.keep_alive(keep_alive);
  reply.stream ? head.chunked(true) : head.content_length(reply.body.size());
  const std::string text = (std::ostringstream() << head.base()).str();

  ErrorCode error;
  const auto send = [&](const auto& buffers) {
    if (!error) asio::write(connection, buffers, error);
    return !error;
  };
  send(std::array{asio::buffer(text), asio::buffer(reply.body, head_only ? 0 : reply.body.size())});
  if (!reply.stream || head_only) return !error;
  reply.stream([&](std::string_view bytes) { return bytes.empty() || send(http::make_chunk(asio::buffer(bytes))); });
  return send(http::make_chunk_last());
}

// Closing with input unread would reset the connection, and the client could lose the last reply.
void see_off(Connection& connection, Clock::duration patience) {
  connection.shut(Tcp::socket::shutdown_send);
  connection.allow_for_reading(patience);
  std::array<char, 8192> unread{};
  for (ErrorCode error; !error;) connection.read_some(asio::buffer(unread), error);
}

// Reads one request and replies to it. `input` holds what has been received and not yet used. Returns whether the
// connection may go on.
bool exchange(Connection& connection, const Site& site, std::string& input) {
  const auto refuse = [&](const Reply& reply) {
    send_reply(connection, reply, false);
    return false;
  };
  ErrorCode error;
  const auto receive_up_to = [&](size_t bytes) {
    const size_t missing = bytes - std::min(bytes, input.size());
    asio::read(connection, asio::dynamic_buffer(input), asio::transfer_exactly(missing), error);
    return !error;
  };

  connection.allow_for_reading(limits::idle_time);
  if (!receive_up_to(1)) return false;
  connection.allow_for_reading(limits::request_time);
  // The parser gets the head in one piece, since in older versions of Boost its limit holds only for each piece.
  const size_t head_bytes =
      asio::read_until(connection, asio::dynamic_buffer(input, limits::head_bytes), "\r\n\r\n", error);
  if (error == asio::error::not_found) return refuse({431, "The request's head is too long\n"});
  if (error == asio::error::timed_out) return refuse({408, "The request did not arrive in time\n"});
  if (error) return false;

  const Reply needs_length{411, "send the body with its Content-Length\n"};
  Parser parser;
  parser.header_limit(limits::head_bytes);
  parser.body_limit(UINT64_MAX);  // The screen has the first word.
  parser.put(asio::buffer(std::as_const(input), head_bytes), error);
  if (error == http::error::bad_content_length || error == http::error::bad_transfer_encoding) {
    return refuse(needs_length);
  }
  if (error || parser.get().method() == http::verb::unknown) return refuse({400, "this is not an HTTP request\n"});

  Request request = request_of(parser.get(), connection.local_address());
  if (const std::optional<Reply> refusal = site.screen(request)) return refuse(*refusal);
  connection.trusted = true;
  if (request.header("transfer-encoding")) return refuse(needs_length);
  const uint64_t body_bytes = parser.content_length().value_or(0);
  if (body_bytes > limits::body_bytes) {
    return refuse({413, fmt::format("a body may have {} bytes at most; send it in parts\n", limits::body_bytes)});
  }
  if (!receive_up_to(head_bytes + body_bytes)) return refuse({408, "the body did not arrive in time\n"});
  request.body = input.substr(head_bytes, body_bytes);
  input.erase(0, head_bytes + body_bytes);

  const bool keep_alive = parser.get().keep_alive();
  return send_reply(connection, site.answer(request), keep_alive, request.method == "HEAD") && keep_alive;
}

}  // namespace

void converse(Connection& connection, const Site& site) {
  for (std::string input; exchange(connection, site, input);) {
  }
  see_off(connection, std::chrono::seconds(1));
}

void turn_away(Connection& connection, const Reply& reply, Clock::duration patience) {
  send_reply(connection, reply, false);
  see_off(connection, patience);
}

}  // namespace hubble::web
