#include "web/steering.hpp"

#include <array>
#include <cmath>

#include "commands/options.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble::web {
namespace {

// Option::permits() has the other rules for Caller::web.
void check_limit(const Command& command) {
  const Option* option = options().find(command.name);
  if (option == nullptr || !option->most_from_afar) return;
  for (const std::string_view number : words(command.argument, "xX, \t")) {
    if (parse_number(number).value_or(0) <= *option->most_from_afar) continue;
    throw usage_error("{}: a request may ask for {} at most; for more, give {} as a flag", command.name,
                      *option->most_from_afar, command.flag());
  }
}

template <size_t count>
std::array<double, count> numbers_of(std::string_view event) {
  constexpr double largest = 1e12;
  const std::vector<std::string_view> pieces = words(event);
  std::array<double, count> numbers{};
  for (size_t i = 0; i < count; ++i) {
    const std::optional<double> number = pieces.size() == count + 1 ? parse_number(pieces[i + 1]) : std::nullopt;
    if (!number || !(std::abs(*number) <= largest)) throw usage_error("{}: needs {} numbers", pieces[0], count);
    numbers[i] = *number;
  }
  return numbers;
}

Cursor cursor_of(std::string_view event) {
  const auto [x, y] = numbers_of<2>(event);
  return {x, y};
}

}  // namespace

std::string Steering::run_commands(std::string_view text) {
  std::vector<Command> commands = parse_commands(text, Caller::web, "request");
  if (commands.size() == 1) commands.front().place.clear();
  for (const Command& command : commands) {
    check_limit(command);
    options().compile(command);
  }
  if (before_commands_) before_commands_(text);
  std::string printed;
  for (const Command& command : commands) {
    printed += await(live_.run(command.text(), Caller::web));
    if (!printed.empty() && !printed.ends_with('\n')) printed += '\n';
  }
  return printed;
}

std::string Steering::apply_events(std::string_view text, Feeds& feeds) {
  std::string probed;
  std::exception_ptr failure;
  for (const std::string_view event : lines(text)) {
    try {
      if (!trim(event).empty()) apply(event, feeds, probed);
    } catch (const Error&) {
      failure = std::current_exception();  // The events beside it still count.
    }
  }
  if (failure) std::rethrow_exception(failure);
  return probed;
}

void Steering::apply(std::string_view event, Feeds& feeds, std::string& probed) {
  const std::string_view verb = event.substr(0, event.find(' '));
  const std::string_view rest = event.substr(std::min(verb.size() + 1, event.size()));
  if (verb == "turn" || verb == "pan") {
    const auto [x, y, to_x, to_y] = numbers_of<4>(event);
    (live_.*(verb == "turn" ? &LiveView::turn : &LiveView::pan))({x, y}, {to_x, to_y});
  } else if (verb == "cut-box" || verb == "mark-box") {
    const auto [x, y, to_x, to_y] = numbers_of<4>(event);
    live_.select({x, y}, {to_x, to_y}, verb == "cut-box" ? Selecting::as_cut : Selecting::as_marks, Caller::web);
  } else if (verb == "zoom") {
    const auto [x, y, factor] = numbers_of<3>(event);
    if (factor < 1e-12) throw usage_error("zoom: needs a positive factor");
    live_.zoom({x, y}, factor);
  } else if (verb == "center") {
    live_.center_on(cursor_of(event));
  } else if (verb == "hover") {
    live_.hover(cursor_of(event));
  } else if (verb == "probe") {
    probed = live_.probe(cursor_of(event));
  } else if (verb == "resize") {
    const auto [width, height] = numbers_of<2>(event);
    resize(width, height);
  } else if (verb == "press") {
    live_.press(rest, Caller::web);
  } else if (verb == "release") {
    live_.release(rest);
  } else if (verb == "run") {
    if (const std::optional<Command> command = parse_command(rest, Caller::web)) check_limit(*command);
    if (before_commands_) before_commands_(rest);
    live_.run(rest, Caller::web);
  } else if (verb == "ack") {
    const auto [feed, serial, held, round_trip] = numbers_of<4>(event);
    feeds.acknowledge(std::llround(feed), {static_cast<uint64_t>(std::llround(serial)), held, round_trip});
  } else if (verb == "leave") {
    feeds.leave(std::llround(numbers_of<1>(event)[0]));
  } else {
    throw usage_error("there is no event '{:.40}'", verb);
  }
}

void Steering::resize(double width, double height) {
  check_limit({"size", fmt::format("{}x{}", width, height)});
  if (std::min(width, height) < 1) throw usage_error("size: needs at least one pixel");
  const std::scoped_lock lock(mutex_);
  fitted_ = {static_cast<int>(width), static_cast<int>(height)};
  live_.resize(fitted_);
}

void Steering::release_keys() {
  for (const Key& key : keys()) live_.release(key.name);
}

bool Steering::size_is_free() const {
  const std::scoped_lock lock(mutex_);
  return live_.size() == fitted_;
}

}  // namespace hubble::web
