// The shift-and-add logarithm and power, and the 16-bit codes whose tables they build, beside the standard library.
#include "core/shift_add.hpp"

#include <algorithm>
#include <cmath>

#include "core/random.hpp"
#include "parallel/chunk.hpp"
#include "parallel/log_code.hpp"
#include "suite.hpp"

namespace hubble::bench {
namespace {

constexpr int repeats = 5;

template <class In, class Out, class Function>
std::function<void(int)> over(const std::vector<In>& in, std::vector<Out>& out, Function function) {
  return [&in, &out, function](int) { std::ranges::transform(in, out.begin(), function); };
}

void require_close(const std::vector<float>& ours, const std::vector<float>& theirs, double absolute, double relative) {
  const auto is_close = [&](float a, float b) { return std::abs(a - b) <= absolute + relative * std::abs(b); };
  Bench::require(std::ranges::equal(ours, theirs, is_close), "shift-and-add is less precise than it was asked to be");
}

void run(const Bench& bench) {
  const size_t count = (bench.count(1e6) / block_pixels + 1) * block_pixels;
  const std::string counted = short_count(count);
  Random random(1);
  std::vector<float> exponents(count), powers(count), ours(count), theirs(count);
  for (float& exponent : exponents) exponent = static_cast<float>(random.uniform(-20, 20));
  std::ranges::transform(exponents, powers.begin(), [](float y) { return std::exp2(y); });

  for (const int bits : {10, 24}) {
    const double step = std::ldexp(1, -bits), rounding = 0x1p-22;
    auto ms =
        median_ms(repeats, {over(powers, ours, [bits](float x) { return static_cast<float>(shift_add_log2(x, bits)); }),
                            over(powers, theirs, [](float x) { return std::log2(x); })});
    require_close(ours, theirs, step, rounding);
    bench.faster({fmt::format("Shift-and-add log₂, {} bits, {} values", bits, counted), ms[0], "std::log2", ms[1]});
    ms = median_ms(repeats, {over(exponents, ours, [bits](float y) { return shift_add_exp2(y, bits); }),
                             over(exponents, theirs, [](float y) { return std::exp2(y); })});
    require_close(ours, theirs, 0, step + rounding);
    bench.faster({fmt::format("Shift-and-add 2ʸ, {} bits, {} values", bits, counted), ms[0], "std::exp2", ms[1]});
  }

  const auto through_tables = [&](int) {
    std::array<uint16_t, block_pixels> codes{};
    for (size_t first = 0; first < count; first += block_pixels) {
      const auto block = std::span<const float>(powers).subspan(first, block_pixels);
      const uint8_t top = log_code::top_exponent(block).value();
      log_code::encode(block, top, codes.data());
      log_code::decode(codes, top, &ours[first]);
    }
  };
  const auto through_library = [](float x) {
    const auto code = static_cast<uint16_t>(std::lrint((std::log2(x) + 32) * 512));
    return std::exp2(static_cast<float>(code) / 512 - 32);
  };
  const auto ms = median_ms(repeats, {through_tables, over(powers, theirs, through_library)});
  require_close(ours, powers, 0, 8e-4);
  bench.faster({fmt::format("To the 16-bit codes of `fast` and back, {} values", counted), ms[0],
                "std::log2 and std::exp2", ms[1]});
}

const Suite suite{"shift-add", "the shift-and-add logarithm and power, against the standard library's", run};

}  // namespace
}  // namespace hubble::bench
