// The kinds of file that a frame is saved as. Each has an encode function that returns the file's bytes, for
// write_file() or for a browser.
#pragma once

#include <string>

namespace hubble {

enum class OutputFormat { png, bmp, pdf, npy, fits, mp4, numbered_png };

// By the extension, in any case; a PNG whose name has "%d" or "%04d" is numbered. Any other name is a usage error.
OutputFormat output_format(const std::string& path);

constexpr bool is_movie(OutputFormat format) {
  return format == OutputFormat::mp4 || format == OutputFormat::numbered_png;
}

// Throws if this build or machine lacks what the format needs, so that a long job fails before it starts.
void check_available(OutputFormat format);

// The options that a PNG or FITS file of Hubble's carries, as they were given to its encoder. Any other file is a data
// error. The text comes from a file that anyone may have made: take only view options from it.
std::string read_embedded_options(const std::string& path);

}  // namespace hubble
