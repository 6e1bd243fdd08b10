#include "web/http/connection.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "web/limits.hpp"

namespace hubble::web {
namespace {

bool should_retry() { return errno == EINTR || errno == EAGAIN; }

}  // namespace

Connection::Connection(int socket) : socket_(socket) {
  const int on = 1;
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

Connection::~Connection() { close(socket_); }

bool Connection::wait_until(Clock::time_point deadline, short event) const {
  for (;;) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    if (left < 0) return false;
    pollfd watched{socket_, event, 0};
    const int ready = poll(&watched, 1, static_cast<int>(left));
    if (ready >= 0 || errno != EINTR) return ready > 0;
  }
}

bool Connection::receive() {
  std::array<char, 8192> piece{};
  while (wait_until(deadline_, POLLIN)) {
    const ssize_t count = recv(socket_, piece.data(), piece.size(), MSG_DONTWAIT);
    if (count > 0) buffer_.append(piece.data(), count);
    if (count >= 0 || !should_retry()) return count > 0;
  }
  return false;
}

Connection::Arrival Connection::read_head(std::string& head) {
  constexpr std::string_view empty_line = "\r\n\r\n";
  deadline_ = Clock::now() + limits::idle_time;
  if (buffer_.empty() && !receive()) return Arrival::none;
  deadline_ = Clock::now() + limits::request_time;
  for (;;) {
    const size_t end = std::string_view(buffer_).substr(0, limits::head_bytes).find(empty_line);
    if (end != std::string_view::npos) return read_body(end + empty_line.size(), head) ? Arrival::whole : Arrival::none;
    if (buffer_.size() >= limits::head_bytes) return Arrival::too_long;
    if (!receive()) return Clock::now() < deadline_ ? Arrival::none : Arrival::too_slow;
  }
}

bool Connection::read_body(size_t bytes, std::string& body) {
  while (buffer_.size() < bytes) {
    if (!receive()) return false;
  }
  body = buffer_.substr(0, bytes);
  buffer_.erase(0, bytes);
  return true;
}

bool Connection::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      bytes.remove_prefix(count);
    } else if (!should_retry() || !wait_until(Clock::now() + limits::stall_time, POLLOUT)) {
      return false;
    }
  }
  return true;
}

void Connection::finish(std::chrono::milliseconds patience) {
  shutdown(socket_, SHUT_WR);
  deadline_ = Clock::now() + patience;
  while (receive()) buffer_.clear();
}

void Connection::stop_reading() const { shutdown(socket_, SHUT_RD); }

void Connection::cut() const { shutdown(socket_, SHUT_RDWR); }

std::string Connection::local_address() const {
  sockaddr_storage storage{};
  auto* address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t length = sizeof storage;
  std::array<char, NI_MAXHOST> digits{};
  if (getsockname(socket_, address, &length) == 0) {
    getnameinfo(address, length, digits.data(), digits.size(), nullptr, 0, NI_NUMERICHOST);
  }
  std::string_view text = digits.data();
  if (text.starts_with("::ffff:")) text.remove_prefix(7);  // IPv4 that reached an IPv6 socket.
  return std::string(text);
}

}  // namespace hubble::web
