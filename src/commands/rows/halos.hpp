// The parts of the view's rows that have to do with haloes.
#pragma once

#include <string_view>

#include "commands/option.hpp"

namespace hubble::rows {

Action go_to_halo(std::string_view number, bool is_subhalo);  // `center halo:N`.
Option r200();

}  // namespace hubble::rows
