#include "plugin/spec.hpp"

#include <algorithm>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::plugin {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_quote(char c) { return c == '"' || c == '\''; }

// The length of the KEY of a leading KEY=, or 0.
size_t key_length(std::string_view text) {
  const auto end =
      std::ranges::find_if_not(text, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; });
  return end != text.end() && *end == '=' ? end - text.begin() : 0;
}

// Where the next KEY= after a blank starts, or the text's end.
size_t next_key(std::string_view text) {
  for (size_t at = text.find_first_of(blanks); at != std::string_view::npos; at = text.find_first_of(blanks, at + 1)) {
    if (key_length(text.substr(at + 1)) > 0) return at + 1;
  }
  return text.size();
}

// Takes a quoted piece from the front of `rest`, or else its first `length` characters.
std::string take(std::string_view& rest, size_t length) {
  std::string_view piece = trim(rest.substr(0, length));
  if (!rest.empty() && is_quote(rest.front())) {
    const size_t close = rest.find(rest.front(), 1);
    if (close == std::string_view::npos) throw usage_error("plugin: the quote in {} is not closed", rest);
    piece = rest.substr(1, close - 1);
    length = close + 1;
  }
  rest = trim(rest.substr(std::min(length, rest.size())));
  return std::string(piece);
}

std::string quoted_if(bool needed, const std::string& piece) {
  if (!needed && (piece.empty() || !is_quote(piece.front()))) return piece;
  const char quote = piece.find('\'') == std::string::npos ? '\'' : '"';
  return quote + piece + quote;
}

}  // namespace

Spec Spec::parse(std::string_view text) {
  std::string_view rest = trim(text);
  Spec spec{.name = take(rest, rest.find_first_of(blanks))};
  if (spec.name.empty()) throw usage_error("plugin: give a name, as in \"lens focus=0,0,0 zoom=4\"");
  while (!rest.empty()) {
    const size_t length = key_length(rest);
    std::string key(rest.substr(0, length));
    if (length > 0) rest.remove_prefix(length + 1);
    spec.arguments.emplace_back(std::move(key), take(rest, next_key(rest)));
  }
  return spec;
}

std::string Spec::text() const {
  std::string result = quoted_if(name.find_first_of(blanks) != std::string::npos, name);
  for (const auto& [key, value] : arguments) {
    const bool ambiguous = next_key(value) < value.size() || (key.empty() && key_length(value) > 0);
    result += " " + (key.empty() ? "" : key + "=") + quoted_if(ambiguous, value);
  }
  return result;
}

void Spec::set(const std::string& key, const std::string& value) {
  std::erase_if(arguments, [&](const auto& argument) { return argument.first == key; });
  if (!value.empty()) arguments.emplace(key.empty() ? arguments.begin() : arguments.end(), key, value);
}

bool Spec::names_library() const {
  return name.find('/') != std::string::npos || name.ends_with(".so") || name.ends_with(".dylib");
}

}  // namespace hubble::plugin
