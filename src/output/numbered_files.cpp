#include "output/numbered_files.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <filesystem>
#include <fstream>
#include <utility>

#include "core/atomic_file.hpp"
#include "core/log.hpp"
#include "core/threads.hpp"
#include "output/input_file.hpp"

namespace hubble {
namespace {

std::string line_of_list(uint64_t recipe, std::string_view bytes) {
  return fmt::format("{:016x}{:08x}", recipe, crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

}  // namespace

NumberedFiles::NumberedFiles(const std::string& path) : name_(NumberedName::parse(path).value()) {
  const std::filesystem::path whole(path);
  list_ = whole.parent_path() / ("." + whole.filename().string() + ".done");
  std::ifstream list(list_);
  for (std::string line; std::getline(list, line);) listed_.insert(line);
}

bool NumberedFiles::has(int64_t number, uint64_t recipe) const {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(name_.of(number), absent)) return false;
  const InputFile file(name_.of(number));
  return listed_.contains(line_of_list(recipe, file.read_text(file.size())));
}

void NumberedFiles::add(int64_t number, uint64_t recipe, Encoder encode) {
  added_.push_back({number, recipe, std::move(encode)});
}

void NumberedFiles::write_added() {
  const std::vector<Added> files = std::exchange(added_, {});
  std::vector<std::string> lines(files.size());
  parallel_for(files.size(), [&](size_t i, int) {
    const std::string bytes = files[i].encode();
    write_file(name_.of(files[i].number), bytes);
    lines[i] = line_of_list(files[i].recipe, bytes);
  });
  std::string text;
  for (const std::string& line : lines) {
    if (listed_.insert(line).second) text += line + "\n";
  }
  if (!text.empty() && !(std::ofstream(list_, std::ios::app) << text << std::flush))
    warn("{}: cannot be written, so resume will draw these files again", list_);
}

}  // namespace hubble
