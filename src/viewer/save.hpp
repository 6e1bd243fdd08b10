// Frames as files.
#pragma once

#include <span>
#include <string>

#include "output/formats.hpp"
#include "viewer/option.hpp"

namespace hubble {

class Viewer;

// Throws now what save() would throw only after the work.
void check_saveable(Viewer& viewer, const std::string& path);

// Draws once for all the stills, and once more for all the movies. See shoot() for `is_last`.
void save(Viewer& viewer, std::span<const std::string> paths, bool is_last = false);

// Writes NAME.png in the working directory, or NAME-2.png and so on, never over another file. Returns the name.
std::string save_under_new_name(Viewer& viewer, bool is_last = false);

std::string encode(Viewer& viewer, OutputFormat format);

// The commands that restore the view, under a comment that names the snapshot.
std::string embedded_options(Viewer& viewer);

// The view options that a picture carries. Whatever else it names is passed over, with a warning.
std::vector<Step> steps_in_picture(const std::string& path);

std::string title_of(Viewer& viewer);  // The present file's name, without its folder.

}  // namespace hubble
