#include "ga/emit.hpp"

#include "core/error.hpp"

namespace hubble::ga {
namespace {

struct Function {
  std::string source;
  size_t a_size, b_size, c_size;
};

// The formats take an index, or a weight.
struct Spelling {
  const char* a = "a[{}]";
  const char* b = "b[{}]";
  const char* weight = "T({})";
  const char* zero = "T(0)";
};

std::string spell_sum(const Table& table, size_t k, const Spelling& spelling) {
  std::string text;
  for (uint32_t t = table.offsets[k]; t < table.offsets[k + 1]; ++t) {
    const Summand summand = table.summands[t];
    text += text.empty() ? (summand.negative() ? "-" : "") : (summand.negative() ? " - " : " + ");
    if (!table.weights.empty() && table.weights[t] != 1) {
      text += fmt::format(fmt::runtime(spelling.weight), table.weights[t]) + "*";
    }
    text +=
        fmt::format(fmt::runtime(spelling.a), summand.i()) + "*" + fmt::format(fmt::runtime(spelling.b), summand.j());
  }
  return text.empty() ? spelling.zero : text;
}

std::string assignments(const Table& table, const char* output, const Spelling& spelling) {
  std::string text;
  for (size_t k = 0; k < table.c.size(); ++k)
    text += fmt::format("  {}[{}] = {};\n", output, k, spell_sum(table, k, spelling));
  return text;
}

std::string layout(const char* array, const std::vector<Blade>& blades, int dimensions) {
  std::string text = fmt::format("//   {}[{}]:", array, blades.size());
  for (const Blade blade : blades) text.append(" ").append(blade_name(blade, dimensions));
  return text + "\n";
}

// `first` gives the operands and `last` the result.
Function wrap(const std::string& name, const std::string& summary, const Metric& metric, const Table& first,
              const Table& last, const std::string& body, Language language) {
  if (last.summands.empty()) throw usage_error("with these grades the result is always zero");
  const int n = metric.dimensions();
  return {fmt::format("// {}, in {}.\n{}{}{}template <class T>\n{}inline void {}(const T* __restrict a, "
                      "const T* __restrict b, T* __restrict c) {{\n{}}}\n",
                      summary, metric.text(), layout("a", first.a, n), layout("b", first.b, n), layout("c", last.c, n),
                      language == Language::cuda ? "__host__ __device__ " : "", name, body),
          first.a.size(), first.b.size(), last.c.size()};
}

Table small_table(const Metric& metric, Product product, Shape shape) {
  constexpr double bytes_a_summand = 3 * 24;  // The text is copied as it is put together.
  require_memory(bytes_a_summand * summand_bound(metric, product, shape),
                 fmt::format("the source for {} dimensions", metric.dimensions()));
  return make_table(metric, product, shape);
}

Function product_function(const std::string& name, const Metric& metric, Product product, Shape shape,
                          Language language) {
  const Table table = small_table(metric, product, shape);
  return wrap(name, fmt::format("c is the {} product of a and b", name_of(product)), metric, table, table,
              assignments(table, "c", {}), language);
}

void negate_where_b(Table& table, bool (*negates)(Blade)) {
  for (Summand& s : table.summands) s = Summand::of(s.negative() != negates(table.b[s.j()]), s.i(), s.j());
}

Function sandwich_function(const std::string& name, const Metric& metric, Shape shape, Language language) {
  const Grades versor = shape.a & ((2U << metric.dimensions()) - 1);
  if ((versor & even_grades) != 0 && (versor & odd_grades) != 0) {
    throw usage_error("a sandwich needs a versor whose grades are all even or all odd; give --a-grades even or odd");
  }
  Table first = small_table(metric, Product::geometric, {shape.a, shape.b});
  if ((versor & odd_grades) != 0) negate_where_b(first, is_odd);
  Grades between = 0;
  for (const Blade blade : first.c) between |= 1U << grade(blade);
  Table last = small_table(metric, Product::geometric, {between, shape.a, shape.b & shape.c});
  negate_where_b(last, reverse_negates);
  const std::string body = fmt::format("  T t[{}];\n{}{}", first.c.size(), assignments(first, "t", {}),
                                       assignments(last, "c", {.a = "t[{}]", .b = "a[{}]"}));
  return wrap(name, "c is b under the versor a, times a reverse(a)", metric, first, last, body, language);
}

std::string batch_function(const std::string& name, const Function& function, const char* type, Language language) {
  const bool cuda = language == Language::cuda;
  return fmt::format(
      "\nextern \"C\" {0}void {1}_batch_{2}(const {2}* a, const {2}* b, {2}* c, std::size_t count) {{\n"
      "  for (std::size_t i = {3}; i < count; i += {4}) {{\n"
      "    {1}(a + {5} * i, b + {6} * i, c + {7} * i);\n  }}\n}}\n",
      cuda ? "__global__ " : "", name, type, cuda ? "std::size_t{blockIdx.x} * blockDim.x + threadIdx.x" : "0",
      cuda ? "std::size_t{gridDim.x} * blockDim.x" : "1", function.a_size, function.b_size, function.c_size);
}

}  // namespace

std::string emit_product(const std::string& name, const Metric& metric, Product product, Shape shape,
                         Language language) {
  return product_function(name, metric, product, shape, language).source;
}

std::string emit_sandwich(const std::string& name, const Metric& metric, Shape shape, Language language) {
  return sandwich_function(name, metric, shape, language).source;
}

std::string emit_file(const std::string& name, const Metric& metric, Product product, bool sandwich, Shape shape,
                      Language language) {
  const Function function = sandwich ? sandwich_function(name, metric, shape, language)
                                     : product_function(name, metric, product, shape, language);
  return "#include <cstddef>\n\n" + function.source + batch_function(name, function, "float", language) +
         batch_function(name, function, "double", language);
}

std::string sum_text(const Table& table, size_t k) { return spell_sum(table, k, {.weight = "{}", .zero = "0"}); }

}  // namespace hubble::ga
