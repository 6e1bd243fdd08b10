#include "commands/help.hpp"

#include "core/text.hpp"

namespace hubble {
namespace {

constexpr std::string_view usage = R"(Hubble shows N-body and SPH snapshots. Every form also runs under mpirun.

  hubble FILE...                   Opens the window; several files are a time series
  hubble FILE -o OUT.png           Writes one frame, and needs no display
  hubble FILE... -o OUT.mp4        Makes a movie
  hubble FILE --info               Says what the file holds
  hubble FILE --serve              Shows the viewer in a browser
  hubble                           Opens a generated galaxy in starlight

Each option is also a line of hubble.conf (width = 2) and a script command (width 2).
Every switch has a no- form. Counts may be written 1e9, and lengths 50kpc.
'hubble --help WORD' lists only the options that mention a word, and 'hubble --help colormap' also names the colormaps.
)";

constexpr std::string_view config_heading =
    R"(# Hubble's options, each at its default. To change one, take out its #. A flag beats this file.
#
# Hubble reads hubble.conf from the working directory, or else from ~/.config/hubble, or the file that --config names.
# One in the working directory cannot write files, load libraries, run scripts or start the server.
)";

// Commands have none, unless they can be turned off.
std::string default_of(const Option& option) {
  return option.get ? option.get(Session{}) : option.has(Option::flag_only) ? "" : option.off;
}

// Indented under the option's help, on lines of their own.
std::string list_of_choices(const Option& option) {
  constexpr size_t indent = 35, width = 120;
  std::string lines;
  size_t column = width;
  for (const std::string& choice : option.choices) {
    if (column + 1 + choice.size() > width) {
      column = indent - 1;
      lines += (lines.empty() ? "" : "\n") + std::string(column, ' ');
    }
    lines += " " + choice;
    column += 1 + choice.size();
  }
  return lines.empty() ? "" : lines + "\n";
}

// The lines of each topic that has any, under its heading.
std::string by_topic(const OptionTable& table, std::string_view heading_format,
                     const std::function<std::string(const Option&)>& lines_of) {
  std::string text;
  for (const Topic topic : all_topics) {
    std::string rows;
    for (const Option& option : table) rows += option.topic == topic ? lines_of(option) : "";
    if (!rows.empty()) text += fmt::format(fmt::runtime(heading_format), name_of(topic)) + rows;
  }
  return text;
}

}  // namespace

std::string help_text(const OptionTable& table, std::string_view word) {
  const std::string rows = by_topic(table, "\n{}\n", [&](const Option& option) -> std::string {
    const std::string value = default_of(option);
    const bool says_default = !value.empty() && value != "off" && value != "none" && value != "auto";
    std::string line =
        fmt::format("  --{:<30} {}{}{}\n", option.name + " " + option.placeholder, option.help,
                    option.has(Option::repeats) ? "; repeats" : "", says_default ? " [" + value + "]" : "");
    if (lower(word) == option.name) line += list_of_choices(option);
    return lower(line).find(lower(word)) != std::string::npos ? line : "";
  });
  if (rows.empty()) throw usage_error("no option mentions '{}'", word);
  return word.empty() ? std::string(usage) + rows : rows.substr(1);
}

std::string default_config(const OptionTable& table) {
  return std::string(config_heading) + by_topic(table, "\n\n## {}\n", [](const Option& option) -> std::string {
           const std::string value = default_of(option);
           if (value.empty()) return "";
           const std::string takes = option.placeholder.empty() ? "" : option.placeholder + ": ";
           return fmt::format("\n## {}{}\n# {} = {}\n", takes, option.help, option.name, value);
         });
}

}  // namespace hubble
