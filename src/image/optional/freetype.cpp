#include <ft2build.h>
#include FT_FREETYPE_H

#include <cmath>
#include <mutex>

#include "image/typeface.hpp"

namespace hubble {
namespace {

class FontFile : public Typeface {
 public:
  explicit FontFile(std::string path) : path_(std::move(path)) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) return;
    library_.reset(library);
    if (FT_New_Face(library, path_.c_str(), 0, &face_) != 0) face_ = nullptr;
  }

  bool usable() const { return face_ != nullptr && FT_IS_SCALABLE(face_); }
  std::string file() const override { return path_; }

  bool has(char32_t character) const override {
    const std::scoped_lock lock(mutex_);
    return FT_Get_Char_Index(face_, character) != 0;
  }

  double advance(char32_t character) const override {
    const std::scoped_lock lock(mutex_);
    if (FT_Load_Char(face_, character, FT_LOAD_NO_SCALE | FT_LOAD_IGNORE_TRANSFORM) != 0) return 0;
    return static_cast<double>(face_->glyph->metrics.horiAdvance) / face_->units_per_EM;
  }

  void draw(char32_t character, Point origin, double size, Coverage& coverage) const override {
    const std::scoped_lock lock(mutex_);
    const double column = std::floor(origin.x);
    FT_Vector shift{std::lround(64 * (origin.x - column)), 0};
    FT_Set_Char_Size(face_, 0, std::lround(64 * size), 72, 72);
    FT_Set_Transform(face_, nullptr, &shift);
    if (FT_Load_Char(face_, character, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) != 0) return;
    const FT_Bitmap& bitmap = face_->glyph->bitmap;
    const int left = static_cast<int>(column) + face_->glyph->bitmap_left;
    const int top = static_cast<int>(std::lround(origin.y)) - face_->glyph->bitmap_top;
    for (int y = 0; y < static_cast<int>(bitmap.rows); ++y) {
      for (int x = 0; x < static_cast<int>(bitmap.width); ++x) {
        coverage.add(left + x, top + y, bitmap.buffer[y * bitmap.pitch + x]);
      }
    }
  }

 private:
  std::string path_;
  std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library_{nullptr, FT_Done_FreeType};
  FT_Face face_ = nullptr;  // The library owns it.
  mutable std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Typeface> load_typeface(const std::string& path) {
  auto font = std::make_unique<FontFile>(path);
  return font->usable() ? std::move(font) : nullptr;
}

}  // namespace hubble
