// Who may speak to the server.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "web/http/message.hpp"

namespace hubble::web {

class Guard {
 public:
  explicit Guard(std::vector<std::string> host_names);  // Besides those of loopback. Draws a new token.

  const std::string& token() const { return token_; }
  // The page's files lie under a path that holds the token, so that they can name each other without it. A cookie would
  // also go to every other server on the same host.
  std::string page_folder() const { return "/page/" + token_ + "/"; }

  std::optional<Reply> screen(const Request& request) const;

 private:
  bool is_our_host(const Request& request) const;
  bool has_token(const Request& request) const;

  std::vector<std::string> host_names_;
  std::string token_;
};

}  // namespace hubble::web
