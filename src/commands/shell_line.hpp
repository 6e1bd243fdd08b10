#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "commands/option.hpp"
#include "session/session.hpp"

namespace hubble {

// The options that the session has at other than their defaults, with their values, in the table's order.
std::vector<std::pair<const Option*, std::string>> changed_options(const Session& session);

// The line for a POSIX shell on which the program reaches the session's settings, and saves to `output` unless that is
// empty. What was searched for, such as a centre, stands there as the numbers that were found.
std::string shell_line(const Session& session, std::span<const std::string> files, const std::string& output);

}  // namespace hubble
