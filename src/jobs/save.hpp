// Frames and particles as files. These functions choose what the settings leave open of the view, and keep it there.
#pragma once

#include <span>
#include <string>

#include "jobs/draw.hpp"
#include "jobs/view_writer.hpp"
#include "output/formats.hpp"

namespace hubble {

// Throws now what save() would throw only after the work.
void check_saveable(const Settings& settings, const Facts& facts, const std::string& path);

// Draws once for all the stills, and once more for all the movies.
void save(const Master& master, Settings& settings, std::span<const std::string> paths, const ViewWriter& write_view,
          Sequel sequel = Sequel::more);

// Writes NAME.png in the working directory, or NAME-2.png and so on, never over another file. Returns the name.
// NAME is the snapshot's title, unless a stem is given.
std::string save_under_new_name(const Master& master, Settings& settings, const ViewWriter& write_view,
                                Sequel sequel = Sequel::more, std::string stem = {});

// The bytes of the file that save() would write.
std::string encode(const Master& master, Settings& settings, OutputFormat format, const ViewWriter& write_view);

}  // namespace hubble
