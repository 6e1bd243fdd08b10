// The plugins that are on, with a control for each parameter.
#pragma once

#include <map>

#include "plugin/catalog.hpp"
#include "window/glut/menu.hpp"

namespace hubble::ui::panel {

class PluginRows {
 public:
  explicit PluginRows(const Controls& controls) : controls_(controls) {}

  void show(const Status& status);

 private:
  const plugin::Description& describe(const std::string& name, const std::string& spec);
  void show_plugin(const std::string& line);

  const Controls& controls_;
  std::map<std::string, plugin::Description> descriptions_;
};

}  // namespace hubble::ui::panel
