#include <fstream>
#include <iterator>

#include "core/log.hpp"
#include "io/paths.hpp"
#include "io/tipsy/layout.hpp"
#include "support/support.hpp"
#include "targets.hpp"

namespace hubble {
namespace {

std::string failure_of(const std::string& target, const std::string& input, const test::TemporaryFolder& folder) {
  const Hush hush;
  return test::error_of([&] { fuzz::exercise(target, input, folder.path()); });
}

TEST_CASE("a file cut or changed at any byte is read or refused") {
  const std::string frame = io::tipsy::Frame{.time = 1, .counts = {1, 1, 1}}.header() + std::string(128, '?');
  const std::vector<std::pair<std::string, std::string>> inputs{
      {"tipsy", frame + frame},
      {"tipsy_ascii", "1 0 0\n3\n0.5\n1\n2\n3\n4\n5\n6\n7\n8\n9\n"},
      {"table", "Title\r\n\"x\";y;z;m\r\n1,5;2;3;4\r\n;;;\r\n5;6;7;8"},
      {"table", "# Column 1: x (pc)\n# Column 2: y (1e3 pc)\n# Column 3: z\n# Column 4: rho (g/cm**3)\n1 2 3 NA"},
      {"spheres", "|x|y|z|r|\n|pc|pc|pc|m|\n1 2 3 4 ! a\n5,6,7,8"},
      {"ids", "\"m\" \"id\"\n\"1\" 2 3\n\"2\" 4 5"},
      {"array", "6\n1\n2\n3\n4\n5\n6\n<next>dtype: int32<next>6 2 1\n1 2 3 4 5 6"},
      {"commands",
       "WIDTH = 1.5D0 ! why\r\nwhere \"mass>=0\"\nrotate x,-30\nplugin 'lens zoom=3'\nno-sobel\nkeyframe 2"},
      {"expression", "n_H^(1/3)*1.5D0keV/cm^2\nif(1e3<{temperature}<=1e5 and not r>2kpc, d0, min(0, -d0))*v_phi/G"},
      {"param", "dKpcUnit = 5D4 # Box\ndMsolUnit=1e16\nbComove=1\ndHubble0=2.9\ndLambda=.7"}};
  for (const auto& entry : inputs) {
    const test::TemporaryFolder folder;
    CAPTURE(entry.first);
    const Hush hush;
    REQUIRE(fuzz::exercise(entry.first, entry.second, folder.path()));  // Else the damage would reach no parser.
    for (size_t at = 0; at < entry.second.size(); ++at) {
      std::string changed = entry.second;
      changed[at] ^= 0x1d;
      CHECK(failure_of(entry.first, entry.second.substr(0, at), folder).empty());
      CHECK(failure_of(entry.first, changed, folder).empty());
    }
  }
}

TEST_CASE("each input that is kept in findings/ is read or refused") {
  const std::vector<std::string> names = io::names_in(HUBBLE_FINDINGS);
  REQUIRE_FALSE(names.empty());
  for (const std::string& name : names) {  // TARGET-WHAT.
    CAPTURE(name);
    std::ifstream file(HUBBLE_FINDINGS "/" + name, std::ios::binary);
    const std::string input(std::istreambuf_iterator<char>(file), {});
    CHECK(failure_of(name.substr(0, name.find('-')), input, {}).empty());
  }
}

}  // namespace
}  // namespace hubble
