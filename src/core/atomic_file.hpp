#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace hubble {

// An output that appears whole or not at all: it is written under a temporary name beside its target, and renamed by
// commit(). Without a commit the temporary file is removed and the target is untouched.
class AtomicFile {
 public:
  explicit AtomicFile(std::string path);  // Throws at once if the target cannot be written.
  ~AtomicFile();
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;

  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void commit();
  bool commit_if_new();  // Never replaces a file: false if the target exists.

  // For libraries and other ranks that open the file themselves. It keeps the target's extension.
  const std::string& temporary_path() const { return temporary_; }

 private:
  void close_file();
  [[noreturn]] void fail() const;

  std::string path_;
  std::string target_;  // The path, past any symbolic link.
  std::string temporary_;
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view contents);

// Throws if the path could not be written, so that a long job fails before it starts.
void check_writable(const std::string& path);

}  // namespace hubble
