#include "web/server.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "core/log.hpp"
#include "web/guard.hpp"
#include "web/http/listener.hpp"
#include "web/routes.hpp"

namespace hubble {
namespace {

// In digits: "localhost" may also mean ::1, where another user could listen on the same port and collect the token.
constexpr const char* loopback = "127.0.0.1";

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string bracketed(const std::string& address) {
  return address.find(':') == std::string::npos ? address : "[" + address + "]";
}

// A batch job's node is reached through the machine that the job was submitted from.
std::string ssh_line(const std::string& address, int port) {
  const std::string user = variable("USER").empty() ? "" : variable("USER") + "@";
  const std::string login =
      variable("SLURM_SUBMIT_HOST").empty() ? variable("PBS_O_HOST") : variable("SLURM_SUBMIT_HOST");
  const std::string jump = login.empty() || login == host_name() ? "" : fmt::format("-J {}{} ", user, login);
  return fmt::format("ssh -N -L {0}:{1}:{0} {2}{3}{4}", port, bracketed(address), jump, user, host_name());
}

std::string address_of(const ServeOptions& options) {
  return options.listen.empty() || options.listen == "localhost" ? loopback : options.listen;
}

void announce(const std::string& address, const Server& server) {
  const bool is_private = address == loopback || address == "::1";
  if (!is_private) {
    warn(
        "listening on {}, unencrypted: whoever can watch that network can read the token and steer this viewer; "
        "an ssh tunnel without --listen is safer",
        address);
  }
  if (is_private) note("from another machine, first open a tunnel there:\n  {}", ssh_line(address, server.port()));
  note("open this URL in a browser; Ctrl-C ends the viewer");
  fmt::print("{}\n", server.url());
  std::fflush(stdout);
}

}  // namespace

void require_web() {}

struct Server::Parts {
  Parts(LiveView& live, std::optional<web::Guard> screen, Notice before_commands)
      : guard(std::move(screen)), routes(live, guard ? guard->page_folder() : "/page/", std::move(before_commands)) {}

  std::optional<web::Guard> guard;
  web::Routes routes;
  std::once_flag first_use;
  std::optional<web::Listener> listener;
};

Server::Server(LiveView& live, const std::optional<ServeOptions>& options, Notice before_commands) {
  if (!options) {
    parts_ = std::make_unique<Parts>(live, std::nullopt, std::move(before_commands));
    return;
  }
  const std::string address = address_of(*options);
  parts_ = std::make_unique<Parts>(
      live, web::Guard(address == loopback ? std::vector<std::string>{} : std::vector{address, host_name()}),
      std::move(before_commands));
  const web::Guard& guard = parts_->guard.value();
  const auto answer = [&parts = *parts_, greet = options->on_first_page](const web::Request& request) {
    const bool is_page = request.path == "/page-feed";
    if (is_page || (request.path.starts_with("/api/") && request.path != "/api/state")) {
      std::call_once(parts.first_use, [&] {
        if (is_page && greet) greet();
      });
    }
    return parts.routes.answer(request);
  };
  const web::Site site{[&guard](const web::Request& request) { return guard.screen(request); }, answer};
  port_ = parts_->listener.emplace(address, options->port, site).port();
  const bool is_everywhere = address == "0.0.0.0" || address == "::";
  url_ = fmt::format("http://{}:{}/?token={}", is_everywhere ? host_name() : bracketed(address), port_, guard.token());
}

Server::~Server() = default;

web::Reply Server::answer(const web::Request& request) { return parts_->routes.answer(request); }
web::Audience Server::audience() const { return parts_->routes.audience(); }

void serve(LiveView& live, const ServeOptions& options) {
  const Server server(live, options);
  announce(address_of(options), server);
  if (options.on_ready) options.on_ready(server.url());
  for (uint64_t seen = 0; !live.closed();) seen = live.wait_for_change(seen, std::chrono::seconds(1));
}

}  // namespace hubble
