// The columns of a catalogue in text, by their names.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/halos/fitting.hpp"
#include "io/halos/halo_sources.hpp"
#include "io/text/rows.hpp"

namespace hubble::io::halos {

class TextColumns {
 public:
  // A finder's files, of which the first has the header. They may list no halo.
  explicit TextColumns(std::span<const std::string> paths);
  TextColumns(const FilePtr& file, text::Form form);

  const text::Form& form() const { return form_; }
  uint64_t rows() const { return rows_ ? rows_->count() : 0; }

  // The first of these names that a column has, in any letter case and with or without underscores.
  const text::Column* find(std::string_view names) const;
  Source source_of(const text::Column& column) const;

  // Fills a member of the haloes from the first of these names, if there is any.
  void feed(HaloSources& sources, const std::string& member, std::string_view names, double factor = 1) const;
  // Keeps each of these that there is as a column.
  void keep(HaloSources& sources, std::string_view names, const Dimension& dimension, const Scales& scales) const;

 private:
  text::Form form_;
  std::shared_ptr<const text::Rows> rows_;
};

}  // namespace hubble::io::halos
