#include <filesystem>
#include <optional>

#include "core/archive.hpp"
#include "core/atomic_file.hpp"
#include "core/text.hpp"
#include "core/threads.hpp"
#include "support/support.hpp"

namespace hubble::test {
namespace {

TEST_CASE("numbers are read as people and Fortran write them, and only whole") {
  CHECK(parse_number("+1.5") == 1.5);
  CHECK(parse_number("1.0D+03") == 1000);
  CHECK(parse_number("1.0-100") == 1e-100);
  for (const char* word : {"", "1.5x", "1 2", "--1", "e5"}) CHECK_FALSE(parse_number(word));
  CHECK(parse_count("1e9") == 1'000'000'000);
  CHECK(parse_count("9007199254740993") == 9'007'199'254'740'993);
  for (const char* word : {"-1", "1.5", "1e30", "nan"}) CHECK_FALSE(parse_count(word));
}

TEST_CASE("lines lose their endings and the byte-order mark") {
  CHECK(lines("\xEF\xBB\xBFone\r\ntwo\rthree\n\nfive") ==
        std::vector<std::string_view>{"one", "two", "three", "", "five"});
}

TEST_CASE("a file is replaced whole or not at all") {
  const TemporaryFolder folder;
  const std::string path = folder / "map.npy";
  write_file(path, "old");
  AtomicFile(path).write("abandoned");
  CHECK(read_text_file(path) == "old");
  {
    AtomicFile careful(path);
    careful.write("second");
    CHECK_FALSE(careful.commit_if_new());
  }
  CHECK(read_text_file(path) == "old");
  write_file(path, "new");
  CHECK(read_text_file(path) == "new");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  CHECK(contains(error_of([&] { check_writable(folder / "absent/map.npy"); }), "absent/map.npy"));
}

TEST_CASE("values come back from their bytes") {
  using Value = std::vector<std::pair<std::string, std::optional<std::vector<double>>>>;
  const Value value{{"one", std::vector{1.5, -2.0}}, {"", std::nullopt}};
  Bytes bytes = to_bytes(value);
  CHECK((from_bytes<Value>(bytes) == value));
  bytes.pop_back();
  CHECK_FALSE(error_of([&] { from_bytes<Value>(bytes); }).empty());
}

TEST_CASE("an error leaves a parallel loop") {
  const auto fail_once = [](size_t index, int) {
    if (index == 77) throw data_error("block {} is damaged", index);
  };
  CHECK(error_of([&] { parallel_for(100, fail_once, 3); }) == "block 77 is damaged");
}

}  // namespace
}  // namespace hubble::test
