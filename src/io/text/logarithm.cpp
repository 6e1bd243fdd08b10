#include "io/text/logarithm.hpp"

#include <algorithm>
#include <numbers>

#include "core/text.hpp"

namespace hubble::io::text {

std::optional<Logarithm> split_logarithm(std::string_view text) {
  const std::string plain = lower(text);
  for (const std::string_view word : words("log10 log_10 log₁₀ log lg dex ln")) {
    if (!plain.starts_with(word)) continue;
    std::string of(text.substr(std::min(text.find_first_not_of(" _.?", word.size()), text.size())));
    if (of.starts_with('(') || of.starts_with('[')) {
      size_t end = 1;
      for (int depth = 1; end < of.size(); ++end) {
        depth += of[end] == '(' || of[end] == '[' ? 1 : of[end] == ')' || of[end] == ']' ? -1 : 0;
        if (depth == 0) break;
      }
      of.erase(end, 1).erase(0, 1);
    }
    return Logarithm{word == "ln" ? std::numbers::e : 10, std::string(trim(of))};
  }
  return std::nullopt;
}

}  // namespace hubble::io::text
