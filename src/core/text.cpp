#include "core/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <memory>
#include <numeric>

#include "core/error.hpp"

namespace hubble {
namespace {

template <class T>
std::optional<T> parse_whole(std::string_view word) {
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc{} && end == word.data() + word.size() ? std::optional(value) : std::nullopt;
}

// Fortran writes D for the E, and leaves the letter out before a signed exponent of three digits.
std::optional<double> parse_fortran(std::string_view word) {
  const size_t mark = word.find_first_of("dD+-", 1);
  if (mark == std::string_view::npos) return std::nullopt;
  const bool lettered = word[mark] == 'd' || word[mark] == 'D';
  if (!lettered && (word.size() - mark != 4 || word.find('.') > mark)) return std::nullopt;
  std::string spelled(word);
  spelled.replace(mark, lettered ? 1 : 0, 1, 'e');
  return parse_whole<double>(spelled);
}

// Swapping two neighbours, the commonest slip of the fingers, counts as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1), last(b.size() + 1), row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older = std::exchange(last, row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  const size_t first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? text.substr(0, 0)
                                         : text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xef\xbb\xbf") ? text.substr(3) : text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (size_t begin = 0; begin <= text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    pieces.push_back(trim(text.substr(begin, end - begin)));
    begin = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> found;
  for (size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    // The search for a single character is many times quicker.
    const size_t end = separators.size() == 1 ? text.find(separators[0], begin) : text.find_first_of(separators, begin);
    found.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return found;
}

std::vector<std::string_view> lines(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = without_byte_order_mark(text); !text.empty();) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    found.push_back(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
  }
  return found;
}

std::string join(std::span<const std::string> pieces, std::string_view separator) {
  std::string joined;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) joined += separator;
    joined += piece;
  }
  return joined;
}

std::optional<double> parse_number(std::string_view word) {
  word = trim(word);
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  if (const auto value = parse_whole<double>(word)) return value;
  return parse_fortran(word);
}

std::optional<uint64_t> parse_count(std::string_view word) {
  if (const auto count = parse_whole<uint64_t>(trim(word))) return count;
  const auto value = parse_number(word);
  if (!value || !(*value >= 0 && *value < 0x1p63) || *value != std::floor(*value)) return std::nullopt;
  return static_cast<uint64_t>(*value);
}

std::string format_count(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string nearest_name(std::string_view name, std::span<const std::string> known) {
  const std::string typed = lower(name.substr(0, 100));
  const auto letters = [](std::string word) {
    std::erase_if(word, [](char letter) { return letter == '_' || letter == '-'; });
    return lower(word);
  };
  const auto distance = [&](const std::string& other) { return edit_distance(letters(typed), letters(other)); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  // A slip changes few letters of a name, and never its only one. Failing that, what was typed may be the start of one.
  const size_t most_slips = typed.size() < 2 ? 0 : std::max<size_t>(typed.size() / 3, 1);
  if (nearest != known.end() && distance(*nearest) <= most_slips) return *nearest;
  const auto longer =
      std::ranges::find_if(known, [&](const std::string& other) { return lower(other).starts_with(typed); });
  return typed.size() < 3 || longer == known.end() ? "" : *longer;
}

std::string read_text_file(const std::string& path) {
  constexpr size_t largest_file = 256'000'000;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  std::string text;
  std::array<char, 65536> block{};
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    const std::string_view piece(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
    if (piece.find('\0') != std::string_view::npos) {
      throw data_error("{}: is binary or UTF-16, not plain text; save it as UTF-8", path);
    }
    text += piece;
    if (text.size() > largest_file)
      throw data_error("{}: is over 256 MB, too large for this use; check the name", path);
  }
  if (!file || std::ferror(file.get()) != 0) {
    throw data_error("{}: cannot be read ({}); check the name and permissions", path, std::strerror(errno));
  }
  return text;
}

}  // namespace hubble
