#include "jobs/still.hpp"

#include <utility>

#include "jobs/halo_sheet.hpp"
#include "jobs/map_header.hpp"
#include "jobs/panels.hpp"
#include "output/bmp.hpp"
#include "output/npy.hpp"
#include "output/pdf.hpp"
#include "output/png.hpp"
#include "scene/develop.hpp"
#include "session/phase.hpp"
#include "session/stacks.hpp"

namespace hubble {
namespace {

// For the formats whose libraries may not be used on several threads. The bytes can be taken once.
std::function<std::string()> already_encoded(std::string bytes) {
  return [bytes = std::move(bytes)]() mutable { return std::move(bytes); };
}

}  // namespace

std::function<std::string()> Still::encoder(OutputFormat format) {
  if (format == OutputFormat::npy) return [map = values_of(values())] { return encode_npy(*map); };
  if (format == OutputFormat::fits) {
    const Shot& drawn = values();
    warn_of_guessed_labels(drawn.scene);
    return already_encoded(
        encode_fits(*values_of(drawn), fits_header(drawn, master_.source.facts(settings_), view_text())));
  }
  if (!is_figure() && !settings_.style.bare) warn_of_guessed_labels(shot().scene);
  if (format == OutputFormat::pdf) {
    const Drawing drawing = page();
    return already_encoded(encode_pdf(drawing, view_text()));
  }
  Picture picture = is_figure() ? rasterize(page()) : paint(shot().frame);
  if (format == OutputFormat::bmp) return [picture = std::move(picture)] { return encode_bmp(picture); };
  return [picture = std::move(picture), view = view_text()] { return encode_png(picture, view); };
}

bool Still::is_figure() const {
  return settings_.film.each_halo || (!settings_.panels.text.empty() && !has_phase(settings_));
}

const Shot& Still::shot() {
  settle(master_, settings_);
  if (!shot_) shot_ = shoot(master_, settings_, sequel_);
  return *shot_;
}

const Shot& Still::values() {
  if (settings_.layers.empty() && planes_of(settings_) == 0 && !settings_.style.shade) return shot();
  settle(master_, settings_);
  if (!merged_) merged_ = shoot_as_one_map(master_, settings_, sequel_);
  return *merged_;
}

Drawing Still::page() {
  if (!is_figure()) return page_of(shot().frame);
  if (!figure_) {
    figure_ = settings_.film.each_halo ? draw_halo_sheet(master_, settings_, largest_sheet_)
                                       : draw_panels(master_, settings_);
  }
  return *figure_;
}

}  // namespace hubble
