#include "output/formats.hpp"

#include "core/text.hpp"
#include "output/ffmpeg.hpp"
#include "output/fits.hpp"
#include "output/input_file.hpp"
#include "output/numbered_name.hpp"
#include "output/pdf.hpp"
#include "output/png.hpp"

namespace hubble {

OutputFormat output_format(const std::string& path) {
  const std::string name = lower(path);
  if (name.ends_with(".png")) return NumberedName::parse(path) ? OutputFormat::numbered_png : OutputFormat::png;
  if (name.ends_with(".bmp")) return OutputFormat::bmp;
  if (name.ends_with(".pdf")) return OutputFormat::pdf;
  if (name.ends_with(".npy")) return OutputFormat::npy;
  if (name.ends_with(".fits") || name.ends_with(".fit")) return OutputFormat::fits;
  if (name.ends_with(".mp4")) return OutputFormat::mp4;
  throw usage_error(
      "{}: is of no known kind; end the name in .png, .bmp or .pdf for a picture, .npy or .fits for values, or .mp4 "
      "for a movie",
      path);
}

void check_available(OutputFormat format) {
  if (format == OutputFormat::pdf) require_pdf();
  if (format == OutputFormat::fits) require_fits();
  if (format == OutputFormat::mp4) require_ffmpeg();
}

std::string read_embedded_options(const std::string& path) {
  const std::string start = InputFile(path).read_text(6);
  const bool is_png = start.starts_with("\x89PNG");
  if (!is_png && start != "SIMPLE") throw data_error("{}: is neither PNG nor FITS; name one that Hubble saved", path);
  const std::optional<std::string> options = is_png ? read_png_options(path) : read_fits_options(path);
  if (!options) throw data_error("{}: carries no options; name a file as Hubble saved it, unedited", path);
  return *options;
}

}  // namespace hubble
