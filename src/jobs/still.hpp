// One view, drawn at most once however many formats ask for it.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "jobs/draw.hpp"
#include "jobs/view_writer.hpp"
#include "output/formats.hpp"

namespace hubble {

// It chooses what the settings leave open of the view, and keeps it there. Its picture is the figure of `panels`, or
// the contact sheet of `each-halo`, where they ask for one.
class Still {
 public:
  Still(const Master& master, Settings& settings, const ViewWriter& write_view, Sequel sequel,
        int largest_sheet = Size::largest_side)
      : master_(master), settings_(settings), write_view_(write_view), sequel_(sequel), largest_sheet_(largest_sheet) {}

  // Draws now, and returns what is left to do for the file's bytes. That may be done later, and on any thread.
  std::function<std::string()> encoder(OutputFormat format);
  std::string encode(OutputFormat format) { return encoder(format)(); }

 private:
  bool is_figure() const;
  std::string view_text() const { return write_view_(settings_, master_.source.facts(settings_)); }
  const Shot& shot();
  const Shot& values();
  Drawing page();

  const Master& master_;
  Settings& settings_;
  const ViewWriter& write_view_;
  Sequel sequel_;
  int largest_sheet_;
  std::optional<Shot> shot_, merged_;
  std::optional<Drawing> figure_;
};

}  // namespace hubble
