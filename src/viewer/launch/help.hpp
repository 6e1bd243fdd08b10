// The option table as text.
#pragma once

#include <string>
#include <string_view>

namespace hubble {

// Of every option, or of those that mention a word.
std::string help_text(std::string_view word = {});

// Every option, commented out at its default.
std::string default_config();

}  // namespace hubble
