// Writes a film, as MP4 or as numbered PNG files, while its next frames are drawn.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "image/picture.hpp"

namespace hubble {

struct MovieOptions {
  std::string path;  // "film.mp4" or "frame%04d.png".
  double fps = 30;
  int64_t first = 0;  // This run makes the frames from `first` up to, but without, `end`.
  int64_t end = 0;
  // The commands that make the film. Frames are resumed only if this text is the same, so it should name the inputs,
  // and leave out `frames`, `resume`, threads and the like.
  std::string options;
  bool resume = false;  // Keeps the frames that an earlier run finished.
};

class MovieWriter {
 public:
  explicit MovieWriter(MovieOptions options);  // Throws at once if the film could not be written.
  // Without finish(), as when a run is interrupted, the frames so far are kept and a note says how to resume.
  ~MovieWriter();
  MovieWriter(const MovieWriter&) = delete;
  MovieWriter& operator=(const MovieWriter&) = delete;

  // The number of the frame that add() takes next: `first`, or later when resuming; `end` once all are there.
  int64_t next_frame() const;

  // Returns at once unless the encoder is several frames behind. All pictures are of one size. Throws the encoder's
  // errors. A numbered PNG carries `own_options` after the film's.
  void add(Picture picture, std::string own_options = {});
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hubble
