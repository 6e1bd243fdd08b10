#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace hubble::web {

struct Request {
  std::string method;
  std::string path;
  std::map<std::string, std::string> query;
  std::map<std::string, std::string> headers;  // By their names in lower case. Repeated ones are joined by commas.
  std::string local_address;                   // Where it arrived, in digits.
  std::string body;

  std::optional<std::string> header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? std::nullopt : std::optional(found->second);
  }
};

using Send = std::function<bool(std::string_view bytes)>;  // False once the client is gone.

struct Reply {
  int status = 200;
  std::string body;
  std::string type = "text/plain; charset=utf-8";
  std::function<void(const Send&)> stream;  // In place of a body, for a reply that goes on.
};

struct Site {
  // Sees a request before its body is read. A reply refuses it, and ends the connection.
  std::function<std::optional<Reply>(const Request&)> screen;
  std::function<Reply(const Request&)> answer;
};

}  // namespace hubble::web
