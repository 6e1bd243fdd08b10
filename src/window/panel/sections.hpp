// The panel above its console: what is used all day, and then every option.
#pragma once

#include "window/panel/charts.hpp"
#include "window/panel/halo_table.hpp"
#include "window/panel/option_rows.hpp"
#include "window/panel/plugin_rows.hpp"

namespace hubble::ui::panel {

class Sections {
 public:
  explicit Sections(const Controls& controls)
      : controls_(controls), options_(controls), plugins_(controls), halos_(controls) {}

  void show(const Status& status, float room_below);

 private:
  void show_featured(const OptionState& state);  // If its row asks for one of the controls at the top.
  void show_switches(const Status& status) const;
  void show_shortcuts(const Status& status) const;
  void show_time(const Status& status);
  void send(std::string_view name, const std::optional<std::string>& argument) const;

  const Controls& controls_;
  OptionRows options_;
  PluginRows plugins_;
  HaloTableView halos_;
  RangeEditor range_;
  std::optional<double> scrubbed_;  // The time slider's value during a drag, when it runs ahead of the frames.
  std::shared_ptr<const Plot> plot_;
};

}  // namespace hubble::ui::panel
