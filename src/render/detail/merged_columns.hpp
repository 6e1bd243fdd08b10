// Turns blocks of merged points into the cells of an ordinary group, which the kernels draw like any other.
#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "dataset/group.hpp"
#include "render/detail/merger_input.hpp"

namespace hubble {

class MergedColumns {
 public:
  // Whether floats can hold what merging makes of so many such particles, with a power of two for each column.
  static bool can_hold(const MergerInput& input, size_t particles);
  static size_t bytes_a_point(const MergerInput& input);
  static std::string name_of_value(size_t index);

  // Room that is never filled costs no memory.
  MergedColumns(const MergerInput& input, size_t particles, size_t room);

  uint32_t add(const levels::Points& block);  // Returns the number of its cell. Threads may call it at once.
  Group finish() &&;

 private:
  struct Stored {
    std::string name;
    int exponent = 0;
    std::function<double(const levels::Points&, size_t point)> value_of;
    Buffer<float> floats;
  };
  static std::optional<std::vector<Stored>> columns_for(const MergerInput& input, size_t particles);

  std::vector<Stored> columns_;
  size_t room_;
  std::mutex mutex_;
  std::vector<Cell> cells_;
  uint32_t size_ = 0;
};

}  // namespace hubble
