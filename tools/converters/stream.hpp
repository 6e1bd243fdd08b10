#pragma once

#include <cstdio>
#include <memory>
#include <string>

#include "io/tipsy/layout.hpp"

namespace hubble {

// A binary TIPSY snapshot, read once from its start to its end, from a file or a pipe.
//
// A file's size tells its layout. A pipe has none, so its first records must: where they leave a doubt, or the data is
// gzipped, the pipe is first saved to a nameless temporary file.
class TipsyStream {
 public:
  explicit TipsyStream(const std::string& path);  // Empty for standard input.

  const std::string& name() const { return name_; }
  const io::tipsy::Frame& frame() const { return frame_; }  // The first.
  std::string read(size_t most);                            // Fewer only at the end.

 private:
  using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  std::string read_pipe(size_t most);
  void save_pipe();

  std::string name_;
  Stream opened_{nullptr, std::fclose};
  Stream saved_{nullptr, std::fclose};
  std::FILE* pipe_ = stdin;
  io::FilePtr file_;
  uint64_t offset_ = 0;
  std::string ahead_;  // Read from the pipe, and not yet handed on.
  io::tipsy::Frame frame_;
};

}  // namespace hubble
