// From the command line and hubble.conf to the steps of a run.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/option.hpp"

namespace hubble {

struct Agenda {
  std::optional<std::string> answer;  // To --help and its kin, which need nothing else.
  std::vector<std::string> files;
  std::vector<Step> steps;  // In the table's order. A flag beats --view-from, which beats hubble.conf.
};

Agenda make_agenda(std::span<const std::string> words);

}  // namespace hubble
