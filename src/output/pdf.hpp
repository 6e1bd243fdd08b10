#pragma once

#include <string>
#include <string_view>

#include "image/painter.hpp"

namespace hubble {

// One page, on which maps keep their pixels and text stays text.
std::string encode_pdf(const Drawing& drawing, std::string_view options = {});

void require_pdf();  // Throws in a build without Cairo.

}  // namespace hubble
