// The arguments of options, from text and back. Each parser throws a usage error that says what it wanted.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "dataset/selection.hpp"
#include "session/source.hpp"

namespace hubble::arguments {

bool is_word(std::string_view text, std::string_view word);  // In any letter case.
bool is_off(std::string_view text);                          // "off", "none" or "no".
bool is_automatic(std::string_view text);

// The trimmed pieces between those separators that stand outside () and {}, with the empty ones.
std::vector<std::string_view> split_outside_brackets(std::string_view text, std::string_view separators);
// The pieces between commas, or between spaces where there is no comma.
std::vector<std::string_view> pieces(std::string_view text);

bool toggle(std::string_view text);    // Empty is on.
double number(std::string_view text);  // Finite.
double positive(std::string_view text);
uint64_t count(std::string_view text, uint64_t least, uint64_t most);
uint64_t bytes(std::string_view text);  // "2GB", "512MiB" or "1.5g". A bare number has no meaning here.
int64_t id(std::string_view text);
std::vector<double> numbers(std::string_view text, size_t how_many);
size_t choice(std::string_view text, std::span<const std::string> choices);

// These may have units. Source::in_file_units() finishes them.
TypedLength length(std::string_view text);
TypedLength positive_length(std::string_view text);
std::vector<TypedLength> lengths(std::string_view text, size_t how_many);

Selection families(std::string_view text);                        // "gas,star", "highres", "type2" or "all".
std::optional<Selection> families_if_any(std::string_view text);  // Nothing if the text names something else.

struct Turn {
  Vec3 axis;
  double degrees;
};
Turn turn(std::string_view text);  // "x,-30".

// With every digit that is needed to read the same value back.
std::string text_of(double value);
std::string text_of(Vec3 value);

}  // namespace hubble::arguments
