// Where a MovieWriter's frames go.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "image/picture.hpp"

namespace hubble {

struct MovieOptions {
  std::string path;  // "film.mp4" or "frame%04d.png".
  double fps = 30;
  int64_t first = 0;  // This run makes the frames from `first` up to, but without, `end`.
  int64_t end = 0;
  // The commands that make the film, and comments on its inputs. Frames are resumed only if this text means the same,
  // so it should leave out `frames`, `resume`, threads and the like.
  std::string options;
  std::string defaults;  // The commands that change nothing, which a film of an earlier version may lack.
  bool resume = false;   // Keeps the frames that an earlier run finished.
};

// It begins the comment in a film's options that has a digest of its inputs. Hubble 1.0.0 wrote none.
inline constexpr std::string_view inputs_comment = "# inputs ";

// Whether frames that were made with the `earlier` options belong to the film that is made with those of `now`. The
// version in the heading does not matter, nor do `defaults`, nor a digest or a spin axis that the earlier ones lack.
bool is_same_film(std::string_view earlier, std::string_view now, std::string_view defaults);

class Film {
 public:
  virtual ~Film() = default;

  // The first frame that is not yet safe on disk. Not called while add() runs.
  virtual int64_t first_missing() const = 0;
  // How many threads may call add() at once. With one, the frames come in order.
  virtual int encoders() const = 0;
  virtual void add(int64_t frame, const Picture& picture, const std::string& own_options) = 0;
  virtual void finish() = 0;
  // Ends an unfinished film, and returns where its frames are.
  virtual std::string abandon() = 0;
};

std::unique_ptr<Film> open_png_film(const MovieOptions& options);
std::unique_ptr<Film> open_mp4_film(const MovieOptions& options);

// The files that a film of this name may replace or remove. They need not all exist.
std::vector<std::string> files_of_png_film(const std::string& path);
std::vector<std::string> files_of_mp4_film(const std::string& path);

}  // namespace hubble
