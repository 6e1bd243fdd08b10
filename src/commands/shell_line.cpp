#include "commands/shell_line.hpp"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

#include "commands/arguments.hpp"
#include "commands/options.hpp"
#include "commands/recorder.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

std::string shell_word(std::string_view word) {
  const auto is_plain = [](unsigned char c) {
    return (c < 128 && std::isalnum(c) != 0) ||
           std::string_view("%+,-./:=@_").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string flag_of(const Option& option, const std::string& argument) {
  if (option.argument == Argument::toggle) return (arguments::toggle(argument) ? " --" : " --no-") + option.name;
  const bool must_be_joined = option.has(Option::optional) || argument.starts_with("--");
  return " --" + option.name + (must_be_joined ? "=" : " ") + shell_word(argument);
}

// Marks and keyframes depend on the order of the commands that made them, which only a script keeps.
bool needs_script(const Settings& settings) { return settings.marks || !settings.film.keyframes.empty(); }

std::string piped_script(const Session& session) {
  const std::string script = recorded_script(session);
  std::string text = "printf '%s\\n'";
  for (const std::string_view line : lines(script)) {
    if (!line.empty() && !line.starts_with('#')) text += " " + shell_word(line);
  }
  return text + " | ";
}

// What two commands leave behind that no option's value tells.
std::string flags_without_values(const Settings& settings) {
  std::string text;
  if (settings.sample_time != 0) text += " --time " + arguments::text_of(settings.sample_time);
  if (settings.has_chosen_rotation && settings.camera.rotation == Viewpoint{}.rotation) text += " --look z";
  return text;
}

}  // namespace

std::vector<std::pair<const Option*, std::string>> changed_options(const Session& session) {
  const Session defaults;
  std::vector<std::pair<const Option*, std::string>> changed;
  for (const Option& option : options()) {
    if (!option.get || option.has(Option::launches)) continue;
    if (std::string value = option.get(session); value != option.get(defaults))
      changed.emplace_back(&option, std::move(value));
  }
  return changed;
}

std::string shell_line(const Session& session, std::span<const std::string> files, const std::string& output) {
  const bool has_script = needs_script(session.settings);
  std::string line = (has_script ? piped_script(session) : "") + "hubble";
  for (const std::string& file : files) line += " " + shell_word(file.starts_with('-') ? "./" + file : file);
  line += " --config none";  // The session has read no hubble.conf.
  for (const auto& [option, value] : changed_options(session)) {
    if (has_script && (option->has(Option::of_view) || option->has(Option::of_time))) continue;
    for (const std::string_view use : split(value, '\n')) line += flag_of(*option, std::string(use));
  }
  line += has_script ? " --script -" : flags_without_values(session.settings);
  return output.empty() ? line : line + " -o " + shell_word(output.starts_with('-') ? "./" + output : output);
}

}  // namespace hubble
