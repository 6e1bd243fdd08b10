// No output replaces an input of the same run. The rows of the option table say what each command reads and writes, and
// the source knows the snapshots' files. Files are told apart by what they are, so links and spellings do not matter.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/option.hpp"

namespace hubble {

// The existing files that these steps read.
std::vector<std::string> inputs_of(std::span<const Step> steps);

// Throws if one of the steps, or the session's record, would replace what the run has read or what any of the steps
// reads, before or after it. Otherwise the source keeps the steps' inputs, for later calls.
void protect_inputs(const Session& session, std::span<const Step> steps, Source& source);

}  // namespace hubble
