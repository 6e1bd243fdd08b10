#pragma once

#include <array>
#include <string_view>

namespace hubble {

enum class Family { gas, dark, star, bh };

inline constexpr std::array all_families{Family::gas, Family::dark, Family::star, Family::bh};

constexpr std::string_view name_of(Family family) {
  constexpr std::array<std::string_view, 4> names{"gas", "dark", "star", "bh"};
  return names.at(static_cast<size_t>(family));
}

class FamilySet {
 public:
  constexpr FamilySet() = default;
  constexpr FamilySet(std::initializer_list<Family> families) {
    for (const Family family : families) add(family);
  }
  static constexpr FamilySet all() { return {Family::gas, Family::dark, Family::star, Family::bh}; }

  constexpr void add(Family family) { bits_ |= bit(family); }
  constexpr void add(FamilySet other) { bits_ |= other.bits_; }
  constexpr bool contains(Family family) const { return (bits_ & bit(family)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  bool operator==(const FamilySet&) const = default;

 private:
  static constexpr unsigned bit(Family family) { return 1U << static_cast<unsigned>(family); }
  unsigned bits_ = 0;
};

}  // namespace hubble
