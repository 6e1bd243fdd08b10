// Where a MovieWriter's frames go.
#pragma once

#include <memory>

#include "output/movie.hpp"

namespace hubble {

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

}  // namespace hubble
