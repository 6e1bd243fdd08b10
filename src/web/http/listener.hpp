#pragma once

#include <atomic>
#include <list>
#include <string>
#include <thread>

#include "web/http/connection.hpp"
#include "web/http/message.hpp"

namespace hubble::web {

// Serves a site for as long as it lives. Each connection has a thread, so that a slow one holds up no other.
class Listener {
 public:
  Listener(const std::string& address, int port, Site site);  // Port 0 takes a free one.
  ~Listener();
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;

  int port() const;

 private:
  struct Client {
    explicit Client(int socket) : connection(socket) {}
    Connection connection;
    std::atomic<bool> done = false;
    std::jthread thread;
  };

  void accept_clients();
  void admit(int socket);
  void forget_finished();

  Site site_;
  int socket_;
  std::atomic<bool> stopping_ = false;
  std::list<Client> clients_;  // Oldest first. The accepting thread's alone, while it runs.
  std::thread acceptor_;
};

}  // namespace hubble::web
