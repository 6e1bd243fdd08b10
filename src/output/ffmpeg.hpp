#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

namespace hubble {

void require_ffmpeg();  // Throws unless the program is on the PATH.

// A run of the ffmpeg program, with no shell, whose standard input is fed from here.
class Ffmpeg {
 public:
  Ffmpeg(const std::vector<std::string>& arguments, std::string log_path);
  ~Ffmpeg();  // Ends a run that was not waited for.
  Ffmpeg(const Ffmpeg&) = delete;
  Ffmpeg& operator=(const Ffmpeg&) = delete;

  // These throw if it fails, with what it said.
  void write(std::string_view bytes);
  void wait();
  void close_input();

 private:
  int reap();

  std::string log_path_;
  pid_t process_ = 0;
  int input_ = -1;
};

}  // namespace hubble
