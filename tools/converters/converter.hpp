// A filter that puts an array's values into one field of every record of a TIPSY snapshot.
#pragma once

#include <span>
#include <string_view>

namespace hubble {

struct Converter {
  std::string_view name;
  std::string_view example;
  std::string_view purpose;
  std::string_view field;  // As io::tipsy::Record names it.
};

// A program's whole work. Returns its exit status.
int run_converter(const Converter& converter, std::span<char*> arguments);

}  // namespace hubble
