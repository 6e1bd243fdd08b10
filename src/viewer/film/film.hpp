// Movies.
#pragma once

#include <span>
#include <string>

namespace hubble {

class Viewer;

// Throws now what save_film() would throw only after loading.
void check_film(Viewer& viewer);

// Draws each frame once, for all the paths. Ctrl-C ends it with an error, and keeps the finished frames.
void save_film(Viewer& viewer, std::span<const std::string> paths);

}  // namespace hubble
