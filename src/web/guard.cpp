#include "web/guard.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::web {
namespace {

std::string random_token() {
  std::array<uint64_t, 2> bits{};
  if (getentropy(bits.data(), sizeof bits) != 0) throw environment_error("the system gives no random bits for a token");
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

// In a time that does not tell how much of the secret was right.
bool equals_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  unsigned difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

// Any port will do: a tunnel may have another at its near end.
std::string_view without_port(std::string_view host) {
  const size_t colon = host.find_last_not_of("0123456789");
  if (colon != std::string_view::npos && host[colon] == ':') host = host.substr(0, colon);
  return host.starts_with('[') && host.ends_with(']') ? host.substr(1, host.size() - 2) : host;
}

bool is_from_elsewhere(const Request& request) {
  if (const auto origin = request.header("origin"); origin && *origin != "http://" + *request.header("host"))
    return true;
  const std::string site = request.header("sec-fetch-site").value_or("none");
  // A click on the printed URL in a notebook's terminal opens the page, and shows that site nothing.
  const bool opens_page = request.path == "/" && request.header("sec-fetch-dest") == "document";
  return site != "none" && site != "same-origin" && !opens_page;
}

}  // namespace

Guard::Guard(std::vector<std::string> host_names) : host_names_(std::move(host_names)), token_(random_token()) {
  for (std::string& name : host_names_) name = lower(name);
  host_names_.insert(host_names_.end(), {"localhost", "127.0.0.1", "::1"});
}

// Another name that leads here may be a stranger's, whose pages the browser would take for ours.
bool Guard::is_our_host(const Request& request) const {
  const std::string name = lower(without_port(request.header("host").value_or("")));
  return !name.empty() && (name == request.local_address || std::ranges::count(host_names_, name) > 0);
}

bool Guard::has_token(const Request& request) const {
  const auto query = request.query.find("token");
  return (query != request.query.end() && equals_secret(query->second, token_)) ||
         equals_secret(request.header("authorization").value_or(""), "Bearer " + token_) ||
         equals_secret(request.path.substr(0, page_folder().size()), page_folder());
}

std::optional<Reply> Guard::screen(const Request& request) const {
  if (!is_our_host(request))
    return Reply{403, "this server does not go by that host name; open the URL that it printed\n"};
  if (is_from_elsewhere(request)) return Reply{403, "requests from the pages of another origin are refused\n"};
  if (!has_token(request)) return Reply{401, "the token is missing or wrong; open the whole URL that hubble printed\n"};
  return std::nullopt;
}

}  // namespace hubble::web
