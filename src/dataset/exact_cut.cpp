#include "dataset/exact_cut.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/narrow.hpp"
#include "core/serial.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "dataset/on_card.hpp"
#include "dataset/quantities.hpp"
#include "dataset/range_filter.hpp"
#include "dataset/reading.hpp"
#include "io/ids.hpp"

namespace hubble {
namespace {

constexpr std::string_view verdict_prefix = "verdict of ";

// Whether a double stands for several whole numbers of 64 bits.
bool is_large_whole(double value) { return std::abs(value) >= 0x1p53 && value >= -0x1p63 && value <= 0x1p64; }

// The low 64 bits of a large whole number, by which it differs from others that round to the same double.
uint64_t bits_of(double whole) {
  return whole < 0 ? static_cast<uint64_t>(static_cast<int64_t>(whole)) : 2 * static_cast<uint64_t>(whole / 2);
}

int excess_over(int64_t bits, double rounded) {
  return static_cast<int>(static_cast<uint64_t>(bits) - bits_of(rounded));
}

std::string name_of_verdict(const Cut& cut) {
  return fmt::format("{}{} {} {}", verdict_prefix, cut.quantity, static_cast<int>(cut.comparison), limit_text(cut));
}

bool holds(Comparison comparison, double value, double limit) {
  switch (comparison) {
    case Comparison::less: return value < limit;
    case Comparison::less_equal: return value <= limit;
    case Comparison::greater: return value > limit;
    case Comparison::greater_equal: return value >= limit;
    case Comparison::equal: return value == limit;
    case Comparison::not_equal: break;
  }
  return value != limit;
}

bool has_no_tie_below(double limit) {
  return std::isnormal(limit) && !is_large_whole(limit) &&
         with_float_digits(std::nextafter(limit, -infinity)) != with_float_digits(limit);
}

// A velocity in a moving frame, for one, is not the file's column.
bool tests_own_column(const Group& group, const Cut& cut, const Observer& observer) {
  const bool is_relative = observer.velocity != Vec3{0} && std::ranges::count(velocity_names, cut.quantity) > 0;
  return !is_relative && group.has(cut.quantity) && sources_of(cut.quantity) == std::vector{cut.quantity};
}

struct Ties {
  Origin origin;                // Of these particles alone, so that only the blocks that hold them are read.
  std::vector<uint32_t> slots;  // In the file's order.
};

Ties find_ties(const Group& group, const Cut& cut) {
  const RangeFilter tied = filter_of(group.field(cut.quantity), Comparison::equal, cut.value);
  const Origin& whole = group.origin();
  Ties ties{{whole.part, whole.share, false}};
  const auto may_tie = [&](size_t cell) { return passing(tied, cell) != Passing::none; };
  size_t first = 0;
  while (first < group.cells().size() && !may_tie(first)) ++first;
  if (first == group.cells().size()) return ties;

  Buffer<uint32_t> slot_after(group.size());  // By place in the file. It takes memory only where a tie is.
  parallel_for(group.cells().size(), [&](size_t cell, int) {
    const auto [begin, count] = group.cells()[cell];
    for (uint32_t slot = begin, end = may_tie(cell) ? begin + count : begin; slot < end; ++slot) {
      if (tied.passes(slot)) slot_after[group.place_in_file(slot)] = slot + 1;
    }
  });
  serial_for(group.size(), [&](size_t place) {
    if (slot_after[place] == 0) return;
    ties.slots.push_back(slot_after[place] - 1);
    ties.origin.kept.push_back(whole.complete ? static_cast<uint32_t>(place) : whole.kept[place]);
  });
  return ties;
}

std::vector<char> judge(const Snapshot& snapshot, const Ties& ties, const Cut& cut) {
  const Buffer<double> values = read_in_full<double>(snapshot, ties.origin, cut.quantity);
  // Whole numbers tie even as doubles. Their last bits are read for those particles alone.
  Origin still_tied{ties.origin.part, ties.origin.share, false};
  for (size_t i = 0; is_large_whole(cut.value) && i < values.size(); ++i) {
    if (values[i] == cut.value) still_tied.kept.push_back(ties.origin.kept[i]);
  }
  const Buffer<int64_t> wholes = read_in_full<int64_t>(snapshot, still_tied, cut.quantity);
  std::vector<char> passes(values.size());
  size_t next = 0;
  serial_for(values.size(), [&](size_t i) {
    passes[i] = static_cast<char>(values[i] == cut.value && !wholes.empty()
                                      ? holds(cut.comparison, excess_over(wholes[next++], cut.value), cut.excess)
                                      : holds(cut.comparison, values[i], cut.value));
  });
  return passes;
}

}  // namespace

int excess_of(std::string_view number) {
  const std::optional<int64_t> bits = parse_id(trim(number));
  const std::optional<double> rounded = parse_number(trim(number));
  return bits && rounded && is_large_whole(*rounded) ? excess_over(*bits, *rounded) : 0;
}

std::string limit_text(const Cut& cut) {
  if (cut.excess == 0) {
    const std::string shortest = fmt::format("{}", cut.value);
    if (excess_of(shortest) == 0) return shortest;
  }
  const uint64_t bits = bits_of(cut.value) + static_cast<uint64_t>(cut.excess);
  return cut.value < 0 ? std::to_string(static_cast<int64_t>(bits)) : std::to_string(bits);
}

double least_of_ties(double limit) {
  if (!std::isnormal(limit) || is_large_whole(limit)) return limit;
  const double rounded = with_float_digits(limit);
  const double below = with_float_digits(rounded - 0x1.1p-24 * std::abs(rounded));
  const double between = rounded / 2 + below / 2;
  return with_float_digits(between) == rounded ? between : std::nextafter(between, rounded);
}

bool is_unsettled(const Snapshot& snapshot, const Group& group, const Cut& cut, const Observer& observer) {
  return snapshot.info().parts[group.origin().part].has(cut.quantity) && tests_own_column(group, cut, observer) &&
         !group.has(name_of_verdict(cut));
}

Field find_verdict(const Snapshot& snapshot, const Group& group, const Cut& cut) {
  // No number but a coordinate is ever rounded to 0.
  const bool is_plain_zero = cut.value == 0 && std::ranges::count(position_names, cut.quantity) == 0;
  if (group.size() == 0 || is_plain_zero || snapshot.is_single(group.origin().part, cut.quantity)) return Field(NAN);
  if (has_no_tie_below(cut.value)) {
    if (cut.comparison == Comparison::greater_equal) return Field(1.0);
    if (cut.comparison == Comparison::less) return Field(0.0);
  }
  if (std::optional<Field> verdict = verdict_on_card(snapshot, group, cut)) return *verdict;
  const Ties ties = find_ties(group, cut);
  if (ties.slots.empty()) return Field(NAN);
  const std::vector<char> passes = judge(snapshot, ties, cut);
  if (std::ranges::count(passes, passes.front()) == std::ssize(passes)) return Field(passes.front());

  const RangeFilter rounded = filter_of(group.field(cut.quantity), cut.comparison, cut.value);
  Buffer<float> verdicts(group.size());
  parallel_ranges(verdicts.size(), 1 << 16, [&](size_t begin, size_t end, int) {
    for (size_t slot = begin; slot < end; ++slot) verdicts[slot] = rounded.passes(slot) ? 1 : 0;
  });
  serial_for(passes.size(), [&](size_t i) { verdicts[ties.slots[i]] = passes[i]; });
  return group.column_of(std::move(verdicts));
}

void keep_verdict(Group& group, const Cut& cut, Field verdict, std::span<const Cut> in_use) {
  group.drop_if([&](std::string_view name) {
    return name.starts_with(verdict_prefix) && std::ranges::count(in_use, name, name_of_verdict) == 0;
  });
  group.set_derived(name_of_verdict(cut), std::move(verdict), {cut.quantity}, {});
}

std::optional<Field> kept_verdict(const Group& group, const Cut& cut, const Observer& observer) {
  const std::string name = name_of_verdict(cut);
  return group.has(name) && tests_own_column(group, cut, observer) ? std::optional(group.field(name)) : std::nullopt;
}

}  // namespace hubble
