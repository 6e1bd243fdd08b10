#include "output/png.hpp"

#include <png.h>
#include <zlib.h>

#include "output/input_file.hpp"

namespace hubble {
namespace {

constexpr std::string_view options_key = "Hubble options";

// libpng's state. Its errors come back as exceptions, which unwind through its C frames as through ours.
class Png {
 public:
  enum Direction : bool { reading, writing };

  Png(Direction direction, Error failure) : direction_(direction), failure_(std::move(failure)) {
    const auto create = direction == writing ? png_create_write_struct : png_create_read_struct;
    png = create(PNG_LIBPNG_VER_STRING, &failure_, fail, [](png_structp, png_const_charp) {});
    if (png == nullptr) throw environment_error("libpng did not start; is it version {}?", PNG_LIBPNG_VER_STRING);
    info = png_create_info_struct(png);
  }
  ~Png() {
    if (direction_ == writing) png_destroy_write_struct(&png, &info);
    if (direction_ == reading) png_destroy_read_struct(&png, &info, nullptr);
  }
  Png(const Png&) = delete;
  Png& operator=(const Png&) = delete;

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  static void fail(png_structp png, png_const_charp cause) {
    const Error& failure = *static_cast<const Error*>(png_get_error_ptr(png));
    throw Error(failure.fault(), fmt::format("{} ({})", failure.what(), cause));
  }

  Direction direction_;
  Error failure_;
};

void add_text(const Png& writer, std::string key, std::string text, int kind) {
  png_text chunk{.compression = kind, .key = key.data(), .text = text.data()};
  png_set_text(writer.png, writer.info, &chunk, 1);
}

void append_to_string(png_structp png, png_bytep data, size_t size) {
  static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
}

}  // namespace

std::string encode_png(const Picture& picture, std::string_view options, Compression compression) {
  std::string bytes;
  const Png writer(Png::writing, environment_error("a PNG picture could not be encoded"));
  png_set_write_fn(writer.png, &bytes, append_to_string, [](png_structp) {});
  png_set_IHDR(writer.png, writer.info, picture.size.width, picture.size.height, 8, PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  // A colormap's few colours recur, and any filter would hide that: without one, maps are both smaller and quicker.
  png_set_filter(writer.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE);
  png_set_compression_level(writer.png, compression == Compression::quick ? 1 : 3);
  png_set_compression_strategy(writer.png, Z_DEFAULT_STRATEGY);
  add_text(writer, "Software", "Hubble " HUBBLE_VERSION, PNG_TEXT_COMPRESSION_NONE);
  if (!options.empty()) add_text(writer, std::string(options_key), std::string(options), PNG_ITXT_COMPRESSION_NONE);
  png_write_info(writer.png, writer.info);
  png_set_filler(writer.png, 0, PNG_FILLER_AFTER);
  for (int row = 0; row < picture.size.height; ++row) {
    png_write_row(writer.png, reinterpret_cast<png_const_bytep>(&picture.at(0, row)));
  }
  png_write_end(writer.png, nullptr);
  return bytes;
}

std::optional<std::string> read_png_options(const std::string& path) {
  const InputFile file(path);
  const Png reader(Png::reading, data_error("{}: is not a sound PNG file", path));
  png_init_io(reader.png, file.stream());
  png_read_info(reader.png, reader.info);
  png_textp chunks = nullptr;
  const int count = png_get_text(reader.png, reader.info, &chunks, nullptr);
  for (int i = 0; i < count; ++i) {
    if (chunks[i].key == options_key) return chunks[i].text;
  }
  return std::nullopt;
}

}  // namespace hubble
