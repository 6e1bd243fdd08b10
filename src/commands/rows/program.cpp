// What the program is to do, and how fast.
#include <array>

#include "commands/help.hpp"
#include "commands/rows/rows.hpp"
#include "core/text.hpp"
#include "jobs/version.hpp"

namespace hubble::rows {
namespace {

using enum Option::Trait;

constexpr int default_port = 8765;
constexpr uint64_t default_quick = 50'000;

Option serve() {
  const auto port = HUBBLE_SLOT(launch.serve);
  return setting(
      {"serve", "[PORT]", "Shows the viewer in a browser, and prints its URL. The port is 8765; 0 takes a free one",
       launches | optional, "off"},
      Argument::count, [=](const Session& s) { return port.read(s) ? std::to_string(*port.read(s)) : "off"; },
      [=](const Command& c) {
        if (arguments::is_off(c.argument)) return port.set(std::nullopt);
        return port.set(c.argument.empty() ? default_port : static_cast<int>(arguments::count(c.argument, 0, 65535)));
      });
}

Option window() {
  Option option = choice({"window", "[WHEN]", "on opens the window after the script and the saves; off never opens it",
                          launches | optional, "off"},
                         HUBBLE_SLOT(launch.window), {"auto", "on", "off"});
  option.parse = [parse = option.parse](Command command) {
    if (!arguments::is_automatic(command.argument))
      command.argument = arguments::toggle(command.argument) ? "on" : "off";
    return parse(command);
  };
  return option;
}

Option help(const OptionTable& table) {
  return command({"help", "[WORD]", "Lists the options and commands, or those that mention a word",
                  optional | unrecorded | prints},
                 [&table](const Command& c) {
                   const auto text = [&table, word = c.argument] { return help_text(table, word); };
                   return Action{.work = [text](Settings&, const Master&) { return Outcome{text()}; }, .answer = text};
                 });
}

Parser answering(std::function<std::string()> text) {
  return [text = std::move(text)](const Command&) { return Action{.answer = text}; };
}

Action name_config(const Command& command) {
  return HUBBLE_SLOT(launch.config).set(arguments::is_off(command.argument) ? "" : command.argument);
}

Option quick() {
  const auto slot = HUBBLE_SETTING(quick);
  return setting(
      {"quick", "[N]", "Draws a fair random subset of about N particles, or 50,000", of_view | optional, "off"},
      Argument::count,
      [](const Session& s) { return s.settings.quick == 0 ? "off" : std::to_string(s.settings.quick); },
      [=](const Command& c) {
        if (arguments::is_off(c.argument)) return slot.set(0);
        const bool plain = c.argument.empty() || arguments::is_word(c.argument, "on");
        return slot.set(plain ? default_quick : arguments::count(c.argument, 0, uint64_t{1} << 53));
      },
      {"off", std::to_string(default_quick)});
}

Option chunk_size() {
  return setting(
      {"chunk-size", "KB", "The size of the pieces in which maps travel between ranks", costly | unrecorded},
      Argument::count, [](const Session& s) { return std::to_string(s.settings.tree.chunk_bytes >> 10); },
      [](const Command& c) {
        return HUBBLE_SETTING(tree.chunk_bytes).set(arguments::count(c.argument, 1, 1 << 20) << 10);
      });
}

// In the largest unit that loses nothing.
std::string memory_text(const Session& session) {
  uint64_t size = session.settings.memory;
  if (size == 0) return "auto";
  constexpr std::array units{"B", "kB", "MB", "GB", "TB"};
  size_t unit = 0;
  for (; size % 1000 == 0 && unit + 1 < units.size(); ++unit) size /= 1000;
  return fmt::format("{}{}", size, units.at(unit));
}

Action set_memory(const Command& command) {
  constexpr uint64_t least = 1'000'000;
  if (arguments::is_automatic(command.argument)) return HUBBLE_SETTING(memory).set(0);
  const uint64_t size = arguments::bytes(command.argument);
  if (size < least) throw usage_error("'{}' should be 1MB or more", command.argument);
  return HUBBLE_SETTING(memory).set(size);
}

}  // namespace

std::vector<Option> program(const OptionTable& table) {
  return {
      help(table),
      command({"version", "", "Prints the version, the optional libraries and the back ends", launches},
              answering(version_text)),
      command({"default-config", "", "Prints a hubble.conf with every option at its default", launches},
              answering([&table] { return default_config(table); })),
      setting({"config", "FILE", "Reads this file in place of hubble.conf; none reads no file",
               launches | reads | flag_only, "none"},
              Argument::text, {}, name_config),
      toggle({"info", "", "Says what the file holds", launches}, HUBBLE_SLOT(launch.info)),
      toggle({"json", "", "Makes --info print JSON", launches}, HUBBLE_SLOT(launch.json)),
      count({"benchmark", "N", "Times N frames, which make one turn, and prints JSON", launches, "off"},
            HUBBLE_SLOT(launch.benchmark), 1, 100'000'000),
      text({"script", "FILE", "Runs commands, one a line; - reads standard input", launches | reads, "none"},
           HUBBLE_SLOT(launch.script))
          .with(&Option::inputs,
                [](const std::string& path) { return std::vector{path == "-" ? "/dev/stdin" : path}; }),
      text({"record", "FILE", "Writes what is done as a script that replays it", launches | writes, "none"},
           HUBBLE_SLOT(launch.record)),
      window(),
      serve(),
      text({"listen", "ADDRESS", "Lets the server listen on this address in place of loopback", launches, "loopback"},
           HUBBLE_SLOT(launch.listen)),
      command({"quit", "", "Ends a script, or closes the viewer", costly | unrecorded | ends_script},
              [](const Command&) { return HUBBLE_SLOT(controls.quit).set(true); }),
      command(
          {"cancel", "", "Stops what the window or the browser is waiting for, as Esc does", unrecorded | interrupts},
          [](const Command&) { return Action{}; }),
  };
}

std::vector<Option> speed() {
  return {
      quick(),
      count({"detail", "N", "Merges neighbours until about N particles are in view, which is fast but not exact",
             of_view, "off"},
            HUBBLE_SETTING(detail), 1, uint64_t{1} << 53),
      toggle({"fast", "", "Sends 16-bit maps between ranks, for slow networks"}, HUBBLE_SETTING(tree.fast)),
      choice({"backend", "NAME", "auto, scalar, simd or cuda", costly | unrecorded}, HUBBLE_SETTING(backend),
             {"auto", "scalar", "simd", "cuda"}),
      count({"threads", "N", "Threads for each rank; auto is its share of the cores", costly | unrecorded, "auto"},
            HUBBLE_SETTING(threads), 1, 1024),
      setting({"memory", "SIZE",
               "What a rank may use for detail and for atlases, such as 2GB; auto is half of what is free",
               costly | unrecorded, "auto"},
              Argument::text, memory_text, set_memory),
      chunk_size(),
      text({"cache", "DIR", "Keeps computed densities and smoothing lengths between runs", writes | unrecorded, "none"},
           HUBBLE_SETTING(smoothing.cache)),
  };
}

}  // namespace hubble::rows
