// The commands that print: table and emit.
#include <algorithm>
#include <cctype>

#include "commands.hpp"
#include "core/error.hpp"
#include "ga/emit.hpp"

namespace hubble::ga::tool {
namespace {

// A row for each blade of a, and a column for each blade of b.
std::string blade_grid(const Table& table, int dimensions) {
  const size_t columns = table.b.size() + 1;
  require_memory(64.0 * (table.a.size() + 1) * columns, fmt::format("the grid of {} dimensions", dimensions));
  std::vector<std::string> cells((table.a.size() + 1) * columns);
  for (size_t k = 0; k < table.c.size(); ++k) {
    for (uint32_t t = table.offsets[k]; t < table.offsets[k + 1]; ++t) {
      const Summand summand = table.summands[t];
      std::string& cell = cells[(summand.i() + 1) * columns + summand.j() + 1];
      cell += summand.negative() ? "-" : cell.empty() ? "" : "+";
      const bool weighted = !table.weights.empty() && table.weights[t] != 1;
      if (weighted) cell += fmt::format("{}{}", table.weights[t], table.c[k] == 0 ? "" : "*");
      if (!weighted || table.c[k] != 0) cell += blade_name(table.c[k], dimensions);
    }
  }
  cells[0] = "a\\b";
  for (size_t i = 0; i < table.a.size(); ++i) cells[(i + 1) * columns] = blade_name(table.a[i], dimensions);
  for (size_t j = 0; j < table.b.size(); ++j) cells[j + 1] = blade_name(table.b[j], dimensions);

  std::vector<size_t> widths(columns, 1);
  for (size_t i = 0; i < cells.size(); ++i) widths[i % columns] = std::max(widths[i % columns], cells[i].size());
  std::string text;
  for (size_t i = 0; i < cells.size(); ++i) {
    text += fmt::format("{:>{}}{}", cells[i].empty() ? "0" : cells[i], widths[i % columns],
                        (i + 1) % columns == 0 ? "\n" : "  ");
  }
  return text;
}

std::string words_of(const Table& table, size_t k) {
  std::string text = fmt::format("{}:", table.offsets[k]);
  for (uint32_t t = table.offsets[k]; t < table.offsets[k + 1]; ++t) {
    text += fmt::format(" {:#010x}", table.summands[t].word);
    if (!table.weights.empty()) text += fmt::format("*{}", table.weights[t]);
  }
  return text;
}

bool is_identifier(const std::string& name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
         std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

}  // namespace

std::string table_text(const Options& options) {
  const auto [metric, product] = options.task();
  const int n = metric.dimensions();
  const Shape shape = options.shape(n);
  require_memory(64 * summand_bound(metric, product, shape), fmt::format("the text of the table of {} dimensions", n));
  const Table table = make_table(metric, product, shape);
  if (options.form == "blades") return blade_grid(table, n);
  std::string text;
  for (size_t k = 0; k < table.c.size(); ++k) {
    text += options.form == "words"
                ? words_of(table, k) + "\n"
                : fmt::format("c[{}] = {};  // {}\n", k, sum_text(table, k), blade_name(table.c[k], n));
  }
  return text;
}

std::string source_text(const Options& options) {
  if (!is_identifier(options.name))
    throw usage_error("--name is '{}'; give letters, digits and _, as in C++", options.name);
  const auto [metric, product] = options.task();
  return emit_file(options.name, metric, product, options.product == "sandwich", options.shape(metric.dimensions()),
                   options.language == "cuda" ? Language::cuda : Language::cpp);
}

}  // namespace hubble::ga::tool
