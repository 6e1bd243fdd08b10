#include "io/paths.hpp"
#include "support/support.hpp"
#include "targets.hpp"

#include <fstream>
#include <iterator>

namespace hubble {

TEST_CASE("inputs that once broke a parser are now read or refused") {
  const std::vector<std::string> names = io::names_in(HUBBLE_FINDINGS);
  REQUIRE_FALSE(names.empty());
  for (const std::string& name : names) {  // TARGET-WHAT.
    CAPTURE(name);
    const test::TemporaryFolder folder;
    std::ifstream file(HUBBLE_FINDINGS "/" + name, std::ios::binary);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    CHECK(test::error_of([&] { fuzz::exercise(name.substr(0, name.find('-')), input, folder.path()); }).empty());
  }
}

}  // namespace hubble
