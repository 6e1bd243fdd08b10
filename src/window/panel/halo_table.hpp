// The list of haloes, and the buttons that find, read and circle them.
#pragma once

#include <cstdint>
#include <optional>

#include "live/halo_list.hpp"
#include "window/glut/menu.hpp"

namespace hubble::ui::panel {

// It scrolls by whole rows, with a bar of its own, since ImGui's floats cannot place the rows of a long list.
class HaloTableView {
 public:
  explicit HaloTableView(const Controls& controls) : controls_(controls) {}

  void show(const Status& status);

 private:
  void show_buttons(const Status& status) const;
  void show_rows(const HaloList& list, const Status& status) const;
  void show_bar(int64_t last, float height);

  const Controls& controls_;
  int64_t first_ = 0;  // The place of the top row.
  uint64_t serial_ = 0;
  std::optional<int64_t> chosen_;
};

}  // namespace hubble::ui::panel
