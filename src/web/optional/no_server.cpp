#include "core/error.hpp"
#include "web/server.hpp"

namespace hubble {

void require_web() {
  throw environment_error(
      "this build cannot serve; install Boost's headers and libjpeg (libboost-dev, libjpeg-dev) and build again");
}

struct Server::Parts {};

Server::Server(LiveView& /*live*/, const std::optional<ServeOptions>& /*options*/, Notice /*before_commands*/) {
  require_web();
}
Server::~Server() = default;
web::Reply Server::answer(const web::Request& /*request*/) { return {}; }
web::Audience Server::audience() const { return web::Audience::awaited; }

void serve(LiveView& /*live*/, const ServeOptions& /*options*/) { require_web(); }

}  // namespace hubble
