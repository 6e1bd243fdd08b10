#include "output/ffmpeg.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace hubble {
namespace {

// Returns 0, or the number of the error.
int spawn(pid_t& process, std::vector<std::string> words, int input, const std::string& log_path) {
  std::vector<char*> argv;
  argv.reserve(words.size() + 1);
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, log_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0666);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  // In a process group of its own, Ctrl-C does not reach it, and it can finish the frames that it has.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int code = posix_spawnp(&process, argv.front(), &files, &attributes, argv.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return code;
}

}  // namespace

void require_ffmpeg() {
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "/bin:/usr/bin", ':')) {
    if (access(fmt::format("{}/ffmpeg", folder.empty() ? "." : folder).c_str(), X_OK) == 0) return;
  }
  throw environment_error("MP4 needs the ffmpeg program, which is not on the PATH; install it, or write NAME%04d.png");
}

Ffmpeg::Ffmpeg(const std::vector<std::string>& arguments, std::string log_path) : log_path_(std::move(log_path)) {
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-hide_banner", "-loglevel", "error", "-y"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  // Unlike a pipe, a socket can report that its reader has died without raising SIGPIPE.
  int ends[2] = {-1, -1};
  int code = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
  if (code == 0) {
    code = spawn(process_, std::move(words), ends[0], log_path_);
    close(ends[0]);
    input_ = ends[1];
  }
  if (code != 0) {
    close_input();
    throw environment_error("ffmpeg could not be started ({})", std::strerror(code));
  }
}

Ffmpeg::~Ffmpeg() {
  if (process_ == 0) return;
  kill(process_, SIGKILL);
  reap();
}

void Ffmpeg::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(input_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(sent);
    } else if (errno != EINTR) {
      wait();
      throw environment_error("ffmpeg stopped before the last frame");
    }
  }
}

void Ffmpeg::close_input() {
  if (input_ >= 0) close(std::exchange(input_, -1));
}

int Ffmpeg::reap() {
  close_input();
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  process_ = 0;
  return status;
}

void Ffmpeg::wait() {
  if (process_ == 0) return;
  const int status = reap();
  if (WIFSIGNALED(status)) throw environment_error("ffmpeg died ({})", strsignal(WTERMSIG(status)));
  const std::string log = read_text_file(log_path_);
  const std::vector<std::string_view> said = words(log, "\r\n");
  // Some versions exit with status 0 although a full disk cut their output short.
  const bool disk_failed = log.find("Error writing") != std::string::npos;
  if (WEXITSTATUS(status) == 0 && !disk_failed) return;
  throw environment_error("ffmpeg failed ({})", said.empty() ? fmt::format("status {}", WEXITSTATUS(status))
                                                             : std::string(trim(said.front())));
}

}  // namespace hubble
