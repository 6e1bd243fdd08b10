// Messages for the user. They go to standard error, from the master alone.
#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace hubble {

enum class Severity { note, warning, error };

// Prints one line. Safe on any thread. A note or warning equal to an earlier one is dropped if `once` is set.
void report(Severity severity, const std::string& message, bool once = false);

template <class... Args>
void note(fmt::format_string<Args...> format, Args&&... args) {
  report(Severity::note, fmt::format(format, std::forward<Args>(args)...));
}
// For what every frame would say again.
template <class... Args>
void note_once(fmt::format_string<Args...> format, Args&&... args) {
  report(Severity::note, fmt::format(format, std::forward<Args>(args)...), true);
}
template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  report(Severity::warning, fmt::format(format, std::forward<Args>(args)...), true);
}

// The name before each message: "hubble" unless a program sets its own.
void set_program_name(std::string_view name);

// Workers silence their messages and progress, so that each is said once.
void set_silent(bool silent);
bool is_silent();

// A front end that also shows the messages listens here. An empty function ends it.
void set_message_listener(std::function<void(Severity, const std::string&)> listener);

}  // namespace hubble
