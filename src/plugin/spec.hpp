// A plugin as users name it: "NAME KEY=VALUE...".
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace hubble::plugin {

struct Spec {
  std::string name;                                            // A built-in plugin, or a library's path.
  std::vector<std::pair<std::string, std::string>> arguments;  // Text before the first key has the key "".

  // A value runs up to the next KEY=, so it may hold spaces. A name or value may stand in quotes.
  static Spec parse(std::string_view text);
  std::string text() const;  // Parses back to the same.

  void set(const std::string& key, const std::string& value);  // An empty value restores the default.

  // Whether using it would load code: the name has a slash or ends in .so or .dylib.
  bool names_library() const;
};

}  // namespace hubble::plugin
