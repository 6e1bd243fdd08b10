#pragma once

#include <atomic>
#include <chrono>
#include <string>
#include <string_view>

namespace hubble::web {

// A client's socket. Every wait on it has a deadline, and it buffers no more than the limits allow.
class Connection {
 public:
  explicit Connection(int socket);  // Takes it over.
  ~Connection();
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  enum class Arrival { whole, none, too_long, too_slow };
  Arrival read_head(std::string& head);  // Up to and with the empty line.
  bool read_body(size_t bytes, std::string& body);
  bool write(std::string_view bytes) const;

  // Closing with input unread would reset the connection, and the client could lose the last reply.
  void finish(std::chrono::milliseconds patience);

  // These are safe on any thread.
  void stop_reading() const;
  void cut() const;

  int socket() const { return socket_; }
  std::string local_address() const;

  std::atomic<bool> trusted = false;  // One of its requests has passed the screen.

 private:
  using Clock = std::chrono::steady_clock;
  bool wait_until(Clock::time_point deadline, short event) const;
  bool receive();

  int socket_;
  std::string buffer_;
  Clock::time_point deadline_;
};

}  // namespace hubble::web
