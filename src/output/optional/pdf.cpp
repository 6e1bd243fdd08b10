#include "output/pdf.hpp"

#include <cairo-ft.h>
#include <cairo-pdf.h>

#include <memory>
#include <numbers>

#include "core/error.hpp"
#include "image/typeface.hpp"
#include "image/typeset.hpp"

namespace hubble {
namespace {

constexpr double points_per_pixel = 72.0 / 250;  // Two panels of 768 pixels then fill a journal's page width.

template <auto destroy>
struct Destroy {
  void operator()(auto* handle) const { destroy(handle); }
};
using Surface = std::unique_ptr<cairo_surface_t, Destroy<cairo_surface_destroy>>;
using Context = std::unique_ptr<cairo_t, Destroy<cairo_destroy>>;

void check(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS) throw environment_error("a PDF page failed ({})", cairo_status_to_string(status));
}

// Cairo keeps fonts in caches that outlive a page, and locks them in its own way. So it gets a typeface to itself,
// which lasts as long as the program.
cairo_font_face_t* label_font() {
  static Typeface typeface(label_typeface().file());
  static cairo_font_face_t* const font = cairo_ft_font_face_create_for_ft_face(typeface.face(), FT_LOAD_NO_HINTING);
  return font;
}

class PdfPainter : public Painter {
 public:
  explicit PdfPainter(cairo_surface_t* page) : owner_(cairo_create(page)), context_(owner_.get()) {
    cairo_scale(context_, points_per_pixel, points_per_pixel);
    cairo_set_line_cap(context_, CAIRO_LINE_CAP_ROUND);
    cairo_set_line_join(context_, CAIRO_LINE_JOIN_ROUND);
    cairo_set_font_face(context_, label_font());
  }

  cairo_status_t status() const { return cairo_status(context_); }

  void fill(Rect area, Color color) override {
    use(color);
    cairo_rectangle(context_, area.left, area.top, area.width, area.height);
    cairo_fill(context_);
  }

  void picture(Rect area, const Picture& picture) override {
    const Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, picture.size.width, picture.size.height));
    check(cairo_surface_status(image.get()));
    auto* out = reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(image.get()));
    for (const Color color : picture.pixels) *out++ = color.red << 16 | color.green << 8 | color.blue;
    cairo_surface_mark_dirty(image.get());

    cairo_save(context_);
    cairo_translate(context_, area.left, area.top);
    cairo_scale(context_, area.width / picture.size.width, area.height / picture.size.height);
    cairo_set_source_surface(context_, image.get(), 0, 0);
    cairo_pattern_set_filter(cairo_get_source(context_), CAIRO_FILTER_NEAREST);
    cairo_paint(context_);
    cairo_restore(context_);
  }

  void stroke(std::span<const Point> path, double width, Ink ink) override {
    for (const auto& [color, thickness] : {std::pair{ink.halo, 2 * width}, std::pair{ink.color, width}}) {
      if (color.alpha == 0) continue;
      for (const Point point : path) cairo_line_to(context_, point.x, point.y);
      stroke_path(color, thickness);
    }
  }

  void arc(const Arc& arc, double width, Ink ink) override {
    for (const auto& [color, thickness] : {std::pair{ink.halo, 2 * width}, std::pair{ink.color, width}}) {
      if (color.alpha == 0) continue;
      cairo_arc(context_, arc.middle.x, arc.middle.y, arc.radius, arc.from, arc.to);
      stroke_path(color, thickness);
    }
  }

  void glyphs(Point origin, std::string_view text, const Type& type) override {
    const std::string terminated(text);
    cairo_save(context_);
    cairo_translate(context_, origin.x, origin.y);
    if (type.upward) cairo_rotate(context_, -std::numbers::pi / 2);
    cairo_set_font_size(context_, type.size);
    if (type.ink.halo.alpha > 0) {
      cairo_move_to(context_, 0, 0);
      cairo_text_path(context_, terminated.c_str());
      stroke_path(type.ink.halo, type.size / 8);
    }
    use(type.ink.color);
    cairo_move_to(context_, 0, 0);
    cairo_show_text(context_, terminated.c_str());
    cairo_new_path(context_);
    cairo_restore(context_);
  }

 private:
  void use(Color color) {
    cairo_set_source_rgba(context_, color.red / 255.0, color.green / 255.0, color.blue / 255.0, color.alpha / 255.0);
  }
  void stroke_path(Color color, double width) {
    use(color);
    cairo_set_line_width(context_, width);
    cairo_stroke(context_);
  }

  Context owner_;
  cairo_t* context_;
};

cairo_status_t append_to_string(void* string, const unsigned char* data, unsigned size) {
  static_cast<std::string*>(string)->append(reinterpret_cast<const char*>(data), size);
  return CAIRO_STATUS_SUCCESS;
}

}  // namespace

void require_pdf() {}

std::string encode_pdf(const Drawing& drawing, std::string_view options) {
  std::string bytes;
  const Surface page(cairo_pdf_surface_create_for_stream(
      append_to_string, &bytes, drawing.size.width * points_per_pixel, drawing.size.height * points_per_pixel));
  std::string subject;
  for (const char letter : options) subject += letter == '\n' ? "; " : std::string(1, letter);
  cairo_pdf_surface_set_metadata(page.get(), CAIRO_PDF_METADATA_CREATOR, "Hubble " HUBBLE_VERSION);
  cairo_pdf_surface_set_metadata(page.get(), CAIRO_PDF_METADATA_SUBJECT, encode_utf8(decode_utf8(subject)).c_str());
  {
    PdfPainter painter(page.get());
    drawing.paint(painter);
    check(painter.status());
  }
  cairo_surface_finish(page.get());
  check(cairo_surface_status(page.get()));
  return bytes;
}

}  // namespace hubble
