// Numbers in large text files, read in any order without keeping them.
#pragma once

#include <mutex>
#include <string_view>
#include <vector>

#include "io/file.hpp"
#include "io/table.hpp"

namespace hubble::io {

bool is_text(std::string_view head);

// Calls visit(offset, text) for consecutive pieces of the file that hold whole lines, or failing that whole words.
void scan_text(const File& file, const std::function<void(uint64_t, std::string_view)>& visit);

// Counted from 1, for messages.
uint64_t line_at(const File& file, uint64_t offset);

// Stores a word as values[index], integers with all their 64 bits. False if it is no number.
bool parse_into(std::string_view word, Values values, size_t index);

// Whether some of the values have more digits than a float keeps.
bool needs_doubles(std::span<const double> values);

// The words of the first lines that have any. A last line that the head cuts short is left out.
std::vector<std::vector<std::string_view>> first_rows(std::string_view head, size_t most);

// A file of numbers between blanks, commas and line ends, with # comments, as a table of one column.
class Numbers final : public Table {
 public:
  explicit Numbers(FilePtr file) : file_(std::move(file)) {}

  uint64_t count() const { return index().count; }  // The first use scans the file.
  double estimated_count() const;                   // From samples, to some per cent.
  void read(uint64_t first, size_t count, std::span<const Wanted> wanted) const override;

 private:
  struct Index {
    uint64_t count = 0;
    std::vector<uint64_t> offsets;  // Of evenly spaced numbers, and of the end.
  };
  const Index& index() const;

  FilePtr file_;
  mutable std::mutex mutex_;
  mutable Index index_;
};

}  // namespace hubble::io
