#include "window/glut/captions.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "image/typeset.hpp"
#include "window/glut/theme.hpp"

namespace hubble::ui {
namespace {

constexpr double type_size = 12.5;
constexpr double line_height = 1.5;  // In ems, as are the card's other measures.
constexpr double margin = 1.3;

struct Row {
  std::string key;
  std::string meaning;
};

std::string key_label(std::string_view name) {
  if (name == " ") return "Space";
  return std::string(name.starts_with("Arrow") ? name.substr(5) : name);
}

std::vector<Row> help_rows() {
  std::vector<Row> rows{{"Drag", "turn"},
                        {"Shift drag", "pan; or drag the middle button"},
                        {"Wheel", "zoom about the cursor; or Ctrl drag"},
                        {"Double click", "centre on what is there"},
                        {"Right click", "menu"}};
  for (const Key& key : keys()) {
    if (key.help.empty()) {
      rows.back().key += "  " + key_label(key.name);
    } else {
      rows.push_back({key_label(key.name), std::string(key.help)});
    }
  }
  return rows;
}

double widest(std::span<const Row> rows, std::string Row::* text) {
  double width = 0;
  for (const Row& row : rows) width = std::max(width, text_width(row.*text, 1));
  return width;
}

Picture card(double width, double height, double em, const std::function<void(Painter&)>& paint) {
  constexpr Color backing{20, 22, 28, 250};
  Picture picture = Picture::filled({static_cast<int>(width * em) + 1, static_cast<int>(height * em) + 1}, backing);
  paint_over(picture, paint);
  return picture;
}

// Breaks lines at spaces to fit `width` ems.
std::vector<std::string> wrapped(std::string_view text, double width) {
  std::vector<std::string> result;
  for (std::string_view line : lines(text)) {
    while (text_width(line, 1) > width) {
      size_t end = line.rfind(' ');
      while (end != std::string_view::npos && end > 0 && text_width(line.substr(0, end), 1) > width) {
        end = line.rfind(' ', end - 1);
      }
      if (end == std::string_view::npos || end == 0) break;
      result.emplace_back(line.substr(0, end));
      line.remove_prefix(end + 1);
    }
    result.emplace_back(line);
  }
  return result;
}

}  // namespace

int StatusBar::height(double ui_scale) { return static_cast<int>(26 * ui_scale); }

StatusBar StatusBar::of(const Frame* frame, const std::optional<ProgressReport>& task, bool frame_rate) {
  StatusBar bar{.activity = "loading", .hint = "h: help"};
  if (frame) {
    bar.state = frame->exact ? State::exact : State::quick;
    bar.activity = frame->exact ? "exact" : "quick";
    if (frame->drawn < 1) bar.activity += fmt::format(" {:.2g}%", std::min(100 * frame->drawn, 99.0));
    if (frame->likeness.is_merged) bar.activity = merging_text(*frame);
    if (frame_rate) bar.hint = fmt::format("{:.1f} ms, {:.1f} frames/s", frame->draw_ms, 1e3 / frame->draw_ms);
  }
  if (task) {
    bar.state = State::busy;
    bar.hint = "Esc: cancel";
    bar.percent_done = static_cast<int>(100 * task->fraction);
    bar.activity = fmt::format("{} {}%", task->task, bar.percent_done);
  }
  return bar;
}

Picture StatusBar::paint(int width, double ui_scale) const {
  Picture picture = Picture::filled({width, height(ui_scale)}, theme::surface);
  paint_over(picture, [&](Painter& painter) {
    const double em = type_size * ui_scale, middle = picture.size.height / 2.0, baseline = middle + 0.36 * em;
    const Color light = state == State::exact ? theme::good : state == State::quick ? theme::accent : theme::faint;
    painter.fill({0, 0, width * percent_done / 100.0, 2 * ui_scale}, theme::accent);
    painter.stroke(std::array{Point{em, middle}, Point{em + 0.1, middle}}, 0.65 * em, {light});
    draw_text(painter, {1.8 * em, baseline}, activity, {em, {light}});
    const double start = std::max(8.5 * em, 3.3 * em + text_width(activity, em));
    draw_text(painter, {start, baseline}, reading, {em, {theme::text}});
    const double hint_start = width - em - text_width(hint, em);
    if (hint_start > start + text_width(reading, em)) {
      draw_text(painter, {hint_start, baseline}, hint, {em, {theme::faint}});
    }
  });
  return picture;
}

Picture help_card(Size room, double ui_scale) {
  const std::vector<Row> rows = help_rows();
  const size_t first_half = (rows.size() + 1) / 2;
  const std::array columns{std::span(rows).first(first_half), std::span(rows).subspan(first_half)};
  const auto width_of = [](std::span<const Row> c) { return widest(c, &Row::key) + 1 + widest(c, &Row::meaning); };
  const double width = width_of(columns[0]) + width_of(columns[1]) + 3.5 * margin;
  const double height = first_half * line_height + 2 * margin;
  const double em = std::min({type_size * ui_scale, 0.96 * room.width / width, 0.96 * room.height / height});
  return card(width, height, em, [&](Painter& painter) {
    double left = margin;
    for (const auto column : columns) {
      const double gutter = left + widest(column, &Row::key);
      double baseline = margin + 1.1;
      for (const Row& row : column) {
        draw_text(painter, {(gutter - text_width(row.key, 1)) * em, baseline * em}, row.key, {em, {theme::accent}});
        draw_text(painter, {(gutter + 1) * em, baseline * em}, row.meaning, {em, {theme::text}});
        baseline += line_height;
      }
      left += width_of(column) + 1.5 * margin;
    }
  });
}

Picture message_card(const Message& message, Size room, double ui_scale) {
  const double em = type_size * ui_scale;
  std::vector<std::string> rows = wrapped(message.text, 0.9 * room.width / em - 2 * margin);
  rows.resize(std::min<size_t>(rows.size(), 0.7 * room.height / (line_height * em)));
  double width = 0;
  for (const std::string& row : rows) width = std::max(width, text_width(row, 1));
  const Color ink = message.severity == Severity::error ? theme::bad : theme::text;
  return card(width + 2 * margin, rows.size() * line_height + margin, em, [&](Painter& painter) {
    for (size_t i = 0; i < rows.size(); ++i) {
      draw_text(painter, {margin * em, (margin / 2 + 1.1 + i * line_height) * em}, rows[i], {em, {ink}});
    }
  });
}

}  // namespace hubble::ui
