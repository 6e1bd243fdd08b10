// The row that lays pictures out as a figure.
#include <algorithm>
#include <span>

#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "image/colormap.hpp"
#include "session/typed.hpp"

namespace hubble::rows {
namespace {

using Subject = PanelPlan::Subject;

constexpr size_t most_panels_a_side = 4;

bool is_view(const std::string& word) {
  return word == "face-on" || word == "edge-on" || word == "current" || std::ranges::count(axis_names, word) > 0;
}

// "FAMILY", or "[FAMILY:]QUANTITY[:COLORMAP][:LOW:HIGH]".
Subject parse_subject(std::string_view text) {
  const std::vector<std::string_view> all = arguments::split_outside_brackets(text, ":");
  std::span<const std::string_view> rest = all;
  Subject subject;
  if (const std::optional<Selection> families = arguments::families_if_any(rest.front())) {
    subject = {lower(rest.front()), *families};
    rest = rest.subspan(1);
  }
  if (rest.empty()) return subject;
  if (rest.size() > 4) throw usage_error("'{}' should be [FAMILY:]QUANTITY[:COLORMAP][:LOW:HIGH]", text);
  subject.quantity = arguments::is_word(rest[0], "mass") ? "" : rest[0];
  if (rest.size() % 2 == 0) subject.colormap = find_colormap(rest[1]).name;
  if (rest.size() > 2) {
    subject.range = {arguments::number(rest.last(2)[0]), arguments::number(rest.back())};
    check_range(Scale::linear, *subject.range);
  }
  return subject;
}

// Lone families and lone quantities in one figure stand for each of those quantities of each of those families.
std::vector<Subject> combined(const std::vector<Subject>& typed) {
  const auto is_lone_family = [](const Subject& subject) { return !subject.quantity; };
  const auto is_lone_quantity = [](const Subject& subject) { return subject.family.empty(); };
  if (std::ranges::none_of(typed, is_lone_family) || std::ranges::none_of(typed, is_lone_quantity)) return typed;
  std::vector<Subject> subjects;
  for (const Subject& subject : typed) {
    if (!is_lone_family(subject) && !is_lone_quantity(subject)) subjects.push_back(subject);
    for (const Subject& other : typed) {
      if (is_lone_family(subject) && is_lone_quantity(other))
        subjects.push_back({subject.family, subject.families, other.quantity, other.colormap, other.range});
    }
  }
  return subjects;
}

// Families always make rows. Quantities make columns, unless a view is named before them.
PanelPlan parse_plan(const std::string& text) {
  if (arguments::is_off(text)) return {};
  PanelPlan plan{text};
  for (const std::string_view piece : arguments::split_outside_brackets(text, ", \t")) {
    const std::string word = lower(piece);
    if (is_view(word)) {
      plan.views.push_back(word);
    } else if (!word.empty() && word != "by") {
      plan.subjects.push_back(parse_subject(piece));
      if (plan.subjects.back().quantity && plan.views.empty()) plan.has_views_in_rows = true;
    }
  }
  const auto check_counts = [&] {
    if (std::max(plan.views.size(), plan.subjects.size()) <= most_panels_a_side) return;
    throw usage_error("a figure has at most {0} views and {0} families or quantities", most_panels_a_side);
  };
  if (plan.subjects.size() > 2 * most_panels_a_side)
    check_counts();  // Combining them takes the square of their number.
  plan.subjects = combined(plan.subjects);
  check_counts();
  if (plan.views.empty()) plan.views = {"current"};
  return plan;
}

Action set_panels(const Command& command) {
  return {[plan = parse_plan(command.argument)](Session& session, Source& source) {
    PanelPlan checked = plan;
    for (Subject& subject : checked.subjects) {
      if (subject.quantity.value_or("").empty()) continue;
      const Facts facts = source.facts(session.settings);
      try {
        subject.quantity = vocabulary_of(session.settings, facts).checked_quantity(*subject.quantity);
      } catch (const Error& error) {
        throw usage_error("'{}' is neither a view (face-on, edge-on, x, y, z, current), a family nor a quantity: {}",
                          *subject.quantity, error.what());
      }
    }
    session.settings.panels = std::move(checked);
  }};
}

}  // namespace

std::vector<Option> panels() {
  return {setting(
      {"panels", "\"VIEWS SUBJECTS\"", "Saves pictures as a figure, such as \"face-on,edge-on star,gas:temperature\"",
       Option::of_view, "off"},
      Argument::text, [](const Session& s) { return s.settings.panels.text.empty() ? "off" : s.settings.panels.text; },
      set_panels)};
}

}  // namespace hubble::rows
