// The viewer in a browser.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "web/audience.hpp"
#include "web/http/message.hpp"

namespace hubble {

class LiveView;

struct ServeOptions {
  int port = 0;        // 0 takes a free one.
  std::string listen;  // An address or a host name of this machine; empty for loopback.
  std::function<void(const std::string& url)> on_ready;  // serve() calls it, if it is set, once it listens.
  // Is called once, before a page gets its first picture, unless a program has given a command or fetched a map by
  // then.
  std::function<void()> on_first_page;
};

void require_web();  // Throws in a build without Boost or libjpeg.

// Answers a live view's pages for as long as it lives. It prints nothing, and is safe on any thread.
class Server {
 public:
  using Notice = std::function<void(std::string_view text)>;

  // Without options it opens no port. Requests then come through answer(), over a channel that has its own guard, such
  // as a notebook's, and the page's files lie under /page/.
  // `before_commands` sees the text of each request that has commands, on that request's thread, before they are run.
  Server(LiveView& live, const std::optional<ServeOptions>& options, Notice before_commands = {});
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  const std::string& url() const { return url_; }  // With the token. Empty without a port.
  int port() const { return port_; }

  web::Reply answer(const web::Request& request);  // It asks for no token.
  web::Audience audience() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
  std::string url_;
  int port_ = 0;
};

// Prints the URL on standard output, and serves until the view is closed.
void serve(LiveView& live, const ServeOptions& options);

}  // namespace hubble
