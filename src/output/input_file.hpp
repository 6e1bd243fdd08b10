#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <memory>
#include <string>

#include "core/error.hpp"

namespace hubble {

// A saved file that is read back.
class InputFile {
 public:
  explicit InputFile(const std::string& path) {
    struct stat status{};
    const bool exists = stat(path.c_str(), &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) throw data_error("{}: is not a regular file; name one", path);
    file_.reset(std::fopen(path.c_str(), "rbe"));
    if (!file_) throw data_error("{}: cannot be read ({}); check the name", path, std::strerror(errno));
    size_ = status.st_size;
  }

  FILE* stream() const { return file_.get(); }
  uint64_t size() const { return size_; }
  bool read(void* data, size_t bytes) const { return bytes == 0 || std::fread(data, 1, bytes, stream()) == bytes; }
  // Shorter at the end of the file.
  std::string read_text(size_t bytes) const {
    std::string text(bytes, '\0');
    text.resize(std::fread(text.data(), 1, bytes, stream()));
    return text;
  }

 private:
  struct Close {
    void operator()(FILE* file) const { std::fclose(file); }
  };
  std::unique_ptr<FILE, Close> file_;
  uint64_t size_ = 0;
};

}  // namespace hubble
