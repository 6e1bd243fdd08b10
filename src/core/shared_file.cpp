#include "core/shared_file.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "core/error.hpp"
#include "core/memory.hpp"

namespace hubble {

SharedFile::SharedFile(const std::string& path, std::string name)
    : name_(std::move(name)), descriptor_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
  if (descriptor_ < 0) fail();
}

SharedFile::~SharedFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void SharedFile::read(uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t got = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got == 0) errno = EIO;  // Somebody else has cut the file short.
    if (got <= 0) fail();
    bytes = bytes.subspan(got);
    offset += got;
  }
}

void SharedFile::write(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail();
    bytes.remove_prefix(written);
    offset += written;
  }
}

void SharedFile::resize(uint64_t size) const {
  if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail();
  if (fallocate(descriptor_, 0, 0, static_cast<off_t>(size)) != 0 && (errno == ENOSPC || errno == EDQUOT)) fail();
}

void SharedFile::finish() {
  if (close(std::exchange(descriptor_, -1)) != 0) fail();
}

void SharedFile::fail() const {
  throw environment_error("{}: cannot be written ({}); choose a disk that has room and that every rank sees", name_,
                          std::strerror(errno));
}

void check_room(const std::string& path, double bytes) {
  std::error_code unknown;
  const std::filesystem::path folder = std::filesystem::weakly_canonical("." / std::filesystem::path(path), unknown);
  const std::filesystem::space_info space = std::filesystem::space(folder.parent_path(), unknown);
  if (!unknown && space.capacity > 0 && bytes > static_cast<double>(space.available)) {
    throw environment_error("{}: needs at least {}, but its disk has {} free; free some space or choose another disk",
                            path, format_bytes(bytes), format_bytes(static_cast<double>(space.available)));
  }
  if (rlimit limit{}; getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > static_cast<double>(limit.rlim_cur)) {
    throw environment_error("{}: needs at least {}, but files are limited to {}; raise the limit with ulimit -f", path,
                            format_bytes(bytes), format_bytes(static_cast<double>(limit.rlim_cur)));
  }
}

}  // namespace hubble
