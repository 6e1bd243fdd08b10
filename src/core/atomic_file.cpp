#include "core/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <random>

#include "core/error.hpp"

namespace hubble {

AtomicFile::AtomicFile(std::string path) : path_(std::move(path)), target_(path_) {
  struct stat existing{};
  const bool exists = stat(path_.c_str(), &existing) == 0;
  if (exists) {
    if (!S_ISREG(existing.st_mode)) throw environment_error("{}: is not a regular file; choose another name", path_);
    if (access(path_.c_str(), W_OK) != 0) fail();
    target_ = std::filesystem::canonical(path_);
  }
  const std::filesystem::path target(target_);
  temporary_ = target.parent_path() /
               fmt::format(".hubble-{:08x}{}", std::random_device{}(), target.extension().string().substr(0, 16));
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail();
  if (exists) fchmod(descriptor_, existing.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) bytes = bytes.subspan(static_cast<size_t>(written));
  }
}

void AtomicFile::close_file() {
  if (descriptor_ >= 0 && close(std::exchange(descriptor_, -1)) != 0) fail();
}

void AtomicFile::commit() {
  close_file();
  if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
  temporary_.clear();
}

bool AtomicFile::commit_if_new() {
  close_file();
  // Claiming the name first works on every file system, unlike a hard link or RENAME_NOREPLACE.
  const int claim = open(target_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (claim < 0 && errno == EEXIST) return false;
  if (claim < 0) fail();
  close(claim);
  commit();
  return true;
}

void AtomicFile::fail() const {
  const int code = errno;
  const char* remedy = code == ENOSPC || code == EDQUOT ? "free some space or choose another disk"
                       : code == ENOENT                 ? "create its folder first"
                                                        : "choose another path";
  throw environment_error("{}: cannot be written ({}); {}", path_, std::strerror(code), remedy);
}

void write_file(const std::string& path, std::string_view contents) {
  AtomicFile file(path);
  file.write(contents);
  file.commit();
}

void check_writable(const std::string& path) { const AtomicFile probe(path); }

}  // namespace hubble
