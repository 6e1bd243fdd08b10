#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include "core/family.hpp"
#include "dataset/field.hpp"
#include "dataset/scaled_floats.hpp"
#include "dataset/selection.hpp"
#include "dataset/share.hpp"

namespace hubble {

namespace card {
template <class T>
class Array;
}
namespace space {
class Tree;
}

// Where a group's particles came from, so that columns read later, ids and --write find them.
struct Origin {
  size_t part = 0;
  Share share;
  bool complete = true;        // Every particle of the share was kept.
  std::vector<uint32_t> kept;  // Otherwise, the ordinals in the share of those that were, rising.
};

// This rank's particles of one family and one part of the file. A particle's index in it is its slot.
class Group {
 public:
  // `order` gives, for each slot, the particle's position among those kept. It is empty if they are in that order.
  Group(Family family, int type, Origin origin, std::vector<Cell> cells, Buffer<uint32_t> order);
  // Gives a group that has no order one that stays on a GPU, until the host first asks for it.
  using OrderOnCard = card::Array<uint32_t>;
  void set_order(std::shared_ptr<const OrderOnCard> order) { order_on_card_ = std::move(order); }

  Family family() const { return family_; }
  int type() const { return type_; }
  size_t size() const { return size_; }
  std::span<const Cell> cells() const { return cells_; }
  const Origin& origin() const { return origin_; }
  std::span<const uint32_t> order() const { return order_on_card_ ? order_from_card() : order_.span(); }
  const OrderOnCard* order_on_card() const { return order_on_card_.get(); }
  Buffer<uint32_t> slots_in_file_order() const;                                               // The inverse of order().
  size_t place_in_file(size_t slot) const { return order().empty() ? slot : order()[slot]; }  // Among those kept.
  uint64_t index_in_part(size_t slot) const {
    return origin_.share.index_in_part(origin_.complete ? order()[slot] : origin_.kept[order()[slot]]);
  }

  // Loaded quantities. x, y, z and mass always are; x_low, y_low and z_low hold the rest of double positions.
  bool has(std::string_view name) const { return fields_.contains(name); }
  const Field& field(std::string_view name) const;
  void set(const std::string& name, Field field);
  void set(const std::string& name, Buffer<float> values_by_slot);
  void set_in_file_order(const std::string& name, ScaledFloats values_of_kept);
  void drop(std::string_view name);
  void drop_if(const std::function<bool(std::string_view name)>& is_dropped);
  Field column_of(Buffer<float> values_by_slot) const;  // The slow part of setting one.

  // A column that was computed from others, for an observer. It is dropped when one of them is set again or dropped.
  void set_derived(const std::string& name, Field field, std::vector<std::string> sources, const Observer& observer);
  bool has_derived(std::string_view name, const Observer& observer) const;

  Box bounds(size_t cell) const;
  Box bounds() const;

  // The tree whose leaves are the cells, with the bounds of each node. It is kept until a position is set again.
  void keep_tree(std::span<const uint16_t> turns);  // Those of the cells' layout.
  // The kept one. Particles that are streamed or move between outputs have none, and get a new one at each call.
  std::shared_ptr<const space::Tree> tree() const;
  bool keeps_tree() const { return tree_ != nullptr; }

  // Positions in full precision. Valid until x, y or z is set again.
  class Positions {
   public:
    explicit Positions(const Group& group);
    Positions(const std::array<Field, 3>& high, const std::array<Field, 3>* low);  // `low` may be null.
    Vec3 operator[](size_t slot) const {
      const Vec3 high{(*high_[0])[slot], (*high_[1])[slot], (*high_[2])[slot]};
      return low_[0] == nullptr ? high : high + Vec3{(*low_[0])[slot], (*low_[1])[slot], (*low_[2])[slot]};
    }
    Box bounds(size_t cell) const;

   private:
    std::array<const Field*, 3> high_{}, low_{};
  };
  Positions positions() const { return Positions(*this); }

 private:
  struct Kept {
    Field field;
    std::vector<std::string> sources;  // These two are set for a derived column alone.
    std::optional<Observer> observer;
  };

  std::shared_ptr<const space::Tree> make_tree(std::span<const uint16_t> turns) const;
  std::span<const uint32_t> order_from_card() const;
  void forget_what_follows_from(std::string_view name);

  Family family_;
  int type_;
  size_t size_ = 0;
  Origin origin_;
  std::vector<Cell> cells_;
  Buffer<uint32_t> order_;
  std::shared_ptr<const OrderOnCard> order_on_card_;
  std::shared_ptr<const space::Tree> tree_;
  std::map<std::string, Kept, std::less<>> fields_;
};

inline constexpr std::array<const char*, 3> position_names{"x", "y", "z"};
inline constexpr std::array<const char*, 3> residual_names{"x_low", "y_low", "z_low"};
inline constexpr std::array<const char*, 3> velocity_names{"vx", "vy", "vz"};

}  // namespace hubble
