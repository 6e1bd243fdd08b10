// Numbered files of any format, which a later run can resume.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "output/numbered_name.hpp"

namespace hubble {

// A .npy file has no room to say how it was made. So a hidden list beside the files gets a line for each, with a
// digest of its bytes and of its `recipe`, which is a digest of all that went into it. Several runs may add to it at
// once.
class NumberedFiles {
 public:
  using Encoder = std::function<std::string()>;  // It returns a file's bytes, and is called on any thread.

  explicit NumberedFiles(const std::string& path);

  bool has(int64_t number, uint64_t recipe) const;  // Whether the file is there, just as that recipe left it.
  void add(int64_t number, uint64_t recipe, Encoder encode);
  void write_added();  // On all threads.

 private:
  struct Added {
    int64_t number;
    uint64_t recipe;
    Encoder encode;
  };

  NumberedName name_;
  std::string list_;
  std::unordered_set<std::string> listed_;
  std::vector<Added> added_;
};

}  // namespace hubble
