#include "stream.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

namespace hubble {
namespace {

namespace tipsy = io::tipsy;

constexpr size_t lookahead = 1 << 16;

// Whether a reading gives positive masses and sane positions and velocities in all the records at hand.
bool is_sane(const tipsy::Frame& frame, std::string_view head) {
  for (size_t k = 0; k < tipsy::families.size() && frame.start_of(k) < head.size(); ++k) {
    const tipsy::Record record = frame.layout.record(tipsy::families[k]);
    const std::string_view records = head.substr(frame.start_of(k), frame.counts[k] * record.bytes);
    if (tipsy::absurd_values(frame.layout, tipsy::families[k], records) > 0) return false;
    for (size_t at = 0; at + record.bytes <= records.size(); at += record.bytes) {
      if (io::load_at<float>(records, at, frame.layout.order) == 0) return false;
    }
  }
  return true;
}

}  // namespace

TipsyStream::TipsyStream(const std::string& path) : name_(path.empty() ? "standard input" : path) {
  if (!path.empty()) {
    opened_.reset(std::fopen(path.c_str(), "rb"));
    if (!opened_)
      throw data_error("{}: cannot be read ({}); check the name and permissions", path, std::strerror(errno));
    pipe_ = opened_.get();
  }
  struct stat status{};
  if (fstat(fileno(pipe_), &status) == 0 && S_ISREG(status.st_mode) && lseek(fileno(pipe_), 0, SEEK_CUR) == 0) {
    file_ = io::borrow_file(fileno(pipe_), name_);
  } else {
    ahead_ = read_pipe(lookahead);
    std::vector<tipsy::Frame> readings = tipsy::readings_of(ahead_);
    std::erase_if(readings, [&](const tipsy::Frame& frame) { return !is_sane(frame, ahead_); });
    if (readings.size() == 1 && ahead_.size() == lookahead) {
      frame_ = readings[0];
      return;
    }
    save_pipe();
  }
  if (file_->head(1).empty()) throw data_error("{}: is empty; give a TIPSY snapshot", name_);
  frame_ = tipsy::find_frames(*file_)[0];
}

std::string TipsyStream::read_pipe(size_t most) {
  std::string bytes(most, '\0');
  bytes.resize(std::fread(bytes.data(), 1, most, pipe_));
  if (std::ferror(pipe_) != 0) throw data_error("{}: cannot be read ({}); check the name", name_, std::strerror(errno));
  return bytes;
}

void TipsyStream::save_pipe() {
  const char* folder = std::getenv("TMPDIR");
  std::string path = fmt::format("{}/hubble-XXXXXX", folder != nullptr && *folder != '\0' ? folder : "/tmp");
  const auto fail = [&] {
    throw environment_error("{}: cannot be written ({}); set TMPDIR, or give the snapshot as a file", path,
                            std::strerror(errno));
  };
  const int descriptor = mkstemp(path.data());
  if (descriptor < 0) fail();
  unlink(path.c_str());
  saved_.reset(fdopen(descriptor, "wb"));
  if (!saved_) fail();
  const bool is_worth_it = tipsy::begins_with_header(ahead_) || ahead_.starts_with("\x1f\x8b");
  for (std::string bytes = std::exchange(ahead_, ""); !bytes.empty(); bytes = is_worth_it ? read_pipe(1 << 20) : "") {
    if (std::fwrite(bytes.data(), 1, bytes.size(), saved_.get()) != bytes.size()) fail();
  }
  if (std::fflush(saved_.get()) != 0) fail();
  file_ = io::borrow_file(descriptor, name_);
}

std::string TipsyStream::read(size_t most) {
  if (file_) {
    std::string bytes = file_->bytes_at(offset_, most);
    offset_ += bytes.size();
    return bytes;
  }
  const std::string first = ahead_.substr(0, most);
  ahead_.erase(0, first.size());
  return first + read_pipe(most - first.size());
}

}  // namespace hubble
