#include "image/pixel_kernels.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "image/pixel_kernels.cpp"
#include <hwy/foreach_target.h>
// The headers below are read again for each instruction set.
#include <hwy/contrib/math/math-inl.h>

#include "core/lanes-inl.hpp"

HUBBLE_BEFORE_TARGET();
namespace hubble::HUBBLE_TARGET {

using V = Vec<Floats>;
constexpr Floats floats;
constexpr Ints ints;

// The vector at `index`, with NaN past the end.
HUBBLE_KERNEL V load(std::span<const float> values, size_t index) {
  if (HWY_LIKELY(index + Lanes(floats) <= values.size())) return LoadU(floats, &values[index]);
  float last[MaxLanes(floats)];
  std::fill_n(last, MaxLanes(floats), std::numeric_limits<float>::quiet_NaN());
  std::memcpy(last, &values[index], (values.size() - index) * sizeof(float));
  return LoadU(floats, last);
}

HUBBLE_KERNEL Mask<Floats> is_lit(V value, bool empty_is_nan) {
  const V size = Abs(value);
  return And(Le(size, Set(floats, std::numeric_limits<float>::max())), Gt(size, Set(floats, empty_is_nan ? -1 : 0)));
}

Extremes lit_extremes(std::span<const float> values, bool empty_is_nan) {
  const V above = Set(floats, Extremes{}.min), below = Set(floats, Extremes{}.max);
  V min = above, max = below;
  for (size_t i = 0; i < values.size(); i += Lanes(floats)) {
    const V value = load(values, i);
    const auto lit = is_lit(value, empty_is_nan);
    min = Min(min, IfThenElse(lit, value, above));
    max = Max(max, IfThenElse(lit, value, below));
  }
  return {GetLane(MinOfLanes(floats, min)), GetLane(MaxOfLanes(floats, max))};
}

void append_lit(std::span<const float> values, bool empty_is_nan, std::vector<float>& lit) {
  for (size_t i = 0; i < values.size(); i += Lanes(floats)) {
    const V value = load(values, i);
    const auto mask = is_lit(value, empty_is_nan);
    if (AllFalse(floats, mask)) continue;
    float packed[MaxLanes(floats)];
    const size_t count = StoreKept(value, mask, floats, packed);
    lit.insert(lit.end(), packed, packed + count);
  }
}

// log2(value + 1) for value >= 0: the float's exponent, and its mantissa's logarithm from the table.
HUBBLE_KERNEL V tabled_log2p1(V value, const float* table) {
  const auto bits = BitCast(ints, Add(value, Set(floats, 1)));
  const auto step = ShiftRight<23 - LevelRule::mantissa_bits>(And(bits, Set(ints, (1 << 23) - 1)));
  return Add(ConvertTo(floats, Sub(ShiftRight<23>(bits), Set(ints, 127))), GatherIndex(floats, table, step));
}

// How many entries of `sorted`, which is not empty, are at most `value`.
HUBBLE_KERNEL V count_at_most(V value, std::span<const float> sorted) {
  auto first = Zero(ints);
  for (auto length = static_cast<int32_t>(sorted.size()); length > 1; length -= length / 2) {
    const auto middle = Add(first, Set(ints, length / 2));
    first = IfThenElse(RebindMask(ints, Le(GatherIndex(floats, sorted.data(), middle), value)), middle, first);
  }
  return Add(ConvertTo(floats, first),
             IfThenElseZero(Le(GatherIndex(floats, sorted.data(), first), value), Set(floats, 1)));
}

template <Scale scale>
HUBBLE_KERNEL V warp(const LevelRule& rule, V value) {
  if constexpr (scale == Scale::log) return Log(floats, Mul(value, Set(floats, rule.origin)));
  if constexpr (scale == Scale::linear) return Sub(value, Set(floats, rule.origin));
  if constexpr (scale == Scale::tipsy) return tabled_log2p1(value, rule.table.data());
  if constexpr (scale == Scale::equalize) return count_at_most(value, rule.table);
  if constexpr (scale == Scale::asinh) {
    const V x = Abs(Mul(value, Set(floats, rule.origin)));  // At most 10¹⁸, so that its square is safe.
    return CopySign(Log(floats, Add(x, Sqrt(MulAdd(x, x, Set(floats, 1))))), value);
  }
}

template <Scale scale>
void levels_on(const LevelRule rule, std::span<const float> values, float* levels) {
  const V low = Set(floats, rule.low), high = Set(floats, rule.high);
  for (size_t i = 0; i < values.size(); i += Lanes(floats)) {
    const V value = load(values, i);
    const auto lit = is_lit(value, rule.empty_is_nan);
    const V warped = warp<scale>(rule, Min(Max(IfThenElse(lit, value, low), low), high));
    const V level = MulAdd(warped, Set(floats, rule.gain), Set(floats, rule.offset));
    // The comparison also turns a NaN into 0, which keeps the palette's index in bounds whatever the rule is.
    const V clamped = IfThenElseZero(Gt(level, Zero(floats)), Min(level, Set(floats, 1)));
    StoreU(IfThenElse(lit, clamped, Set(floats, rule.empty_level)), floats, levels + i);
  }
}

void levels_of_row(const LevelRule& rule, std::span<const float> values, float* levels) {
  switch (rule.scale) {
    case Scale::log: return levels_on<Scale::log>(rule, values, levels);
    case Scale::linear: return levels_on<Scale::linear>(rule, values, levels);
    case Scale::asinh: return levels_on<Scale::asinh>(rule, values, levels);
    case Scale::tipsy: return levels_on<Scale::tipsy>(rule, values, levels);
    case Scale::equalize: return levels_on<Scale::equalize>(rule, values, levels);
  }
}

HUBBLE_KERNEL V smoothed(const float* before, const float* middle, const float* after) {
  return MulAdd(Set(floats, 2), LoadU(floats, middle), Add(LoadU(floats, before), LoadU(floats, after)));
}

void sobel_of_row(const float* below, const float* middle, const float* above, size_t count, float* edges) {
  for (size_t i = 0; i < count; i += Lanes(floats)) {
    const float *b = below + i, *m = middle + i, *a = above + i;
    const V gx = Sub(smoothed(b + 1, m + 1, a + 1), smoothed(b - 1, m - 1, a - 1));
    const V gy = Sub(smoothed(a - 1, a, a + 1), smoothed(b - 1, b, b + 1));
    StoreU(Min(Sqrt(MulAdd(gx, gx, Mul(gy, gy))), Set(floats, 1)), floats, edges + i);
  }
}

// The channels stand in their own bytes already.
HUBBLE_KERNEL void store(Vec<Ints> red, Vec<Ints> green, Vec<Ints> blue, std::span<Color> colors, size_t index) {
  int32_t rgba[MaxLanes(ints)];
  StoreU(Or(Or(red, green), Or(blue, Set(ints, ~0xffffff))), ints, rgba);
  void* target = &colors[index];
  if (HWY_LIKELY(index + Lanes(ints) <= colors.size())) {
    std::memcpy(target, rgba, Lanes(ints) * sizeof(Color));
  } else {
    std::memcpy(target, rgba, (colors.size() - index) * sizeof(Color));
  }
}

// The channels run from 0 to 255.
HUBBLE_KERNEL void store_rounded(V red, V green, V blue, const int32_t* rounding, std::span<Color> colors,
                                 size_t index) {
  const V quarters = ConvertTo(floats, And(LoadU(ints, rounding + index % 16), Set(ints, 3)));
  const V part = MulAdd(quarters, Set(floats, 0.25F), Set(floats, 1e-3F));
  store(Truncate(Add(red, part)), ShiftLeft<8>(Truncate(Add(green, part))), ShiftLeft<16>(Truncate(Add(blue, part))),
        colors, index);
}

void colors_of_row(const Palette& palette, const float* levels, const int32_t* rounding, std::span<Color> colors) {
  const int32_t* entries = palette.entries.data();
  for (size_t i = 0; i < colors.size(); i += Lanes(floats)) {
    const V position = MulAdd(LoadU(floats, levels + i), Set(floats, Palette::steps), Set(floats, 1.5F));
    const auto fine = Add(GatherIndex(ints, entries, ConvertTo(ints, position)), LoadU(ints, rounding + i % 16));
    const auto red = And(ShiftRight<2>(fine), Set(ints, 0xff));
    const auto green = And(ShiftRight<4>(fine), Set(ints, 0xff00));
    const auto blue = And(ShiftRight<6>(fine), Set(ints, 0xff0000));
    store(red, green, blue, colors, i);
  }
}

// Of the lowest byte.
HUBBLE_KERNEL V shaded(Vec<Ints> channel, uint8_t background, V level) {
  const V dark = Set(floats, background);
  return MulAdd(Sub(ConvertTo(floats, And(channel, Set(ints, 0xff))), dark), level, dark);
}

void shade_row(const float* levels, Color background, const int32_t* rounding, std::span<Color> colors) {
  for (size_t i = 0; i < colors.size(); i += Lanes(floats)) {
    int32_t rgba[MaxLanes(ints)] = {};
    if (HWY_LIKELY(i + Lanes(ints) <= colors.size())) {
      std::memcpy(rgba, &colors[i], Lanes(ints) * sizeof(Color));
    } else {
      std::memcpy(rgba, &colors[i], (colors.size() - i) * sizeof(Color));
    }
    const auto bright = LoadU(ints, rgba);
    const V level = Max(LoadU(floats, levels + i), Zero(floats));
    store_rounded(shaded(bright, background.red, level), shaded(ShiftRight<8>(bright), background.green, level),
                  shaded(ShiftRight<16>(bright), background.blue, level), rounding, colors, i);
  }
}

// Several of these can be added without overflow.
HUBBLE_KERNEL V light_of(const BandRow& bands, int band, size_t index) {
  const V light = Mul(load(bands.values[band], index), Set(floats, bands.gains[band]));
  return IfThenElseZero(Gt(light, Zero(floats)), Min(light, Set(floats, 1e35F)));
}

HUBBLE_KERNEL V channel_of(const BandRow& bands, int band, size_t index, V green) {
  return MulAdd(green, Set(floats, bands.greens[band]), light_of(bands, band, index));
}

HUBBLE_KERNEL V mean_of(V red, V green, V blue) { return Mul(Add(Add(red, green), blue), Set(floats, 1.0F / 3)); }

void means_of_bands(const BandRow& bands, float* means) {
  for (size_t i = 0; i < bands.values[0].size(); i += Lanes(floats)) {
    const V green = light_of(bands, 1, i);
    StoreU(mean_of(channel_of(bands, 0, i, green), green, channel_of(bands, 2, i, green)), floats, means + i);
  }
}

// The channels are taken relative to their mean, and `excess` is what the brightest has over it.
void colors_of_bands(const BandRow& bands, const float* levels, const int32_t* rounding, std::span<Color> colors) {
  const V one = Set(floats, 1), per_most = Set(floats, 1 / most_band_excess);
  for (size_t i = 0; i < colors.size(); i += Lanes(floats)) {
    const V green = light_of(bands, 1, i), red = channel_of(bands, 0, i, green), blue = channel_of(bands, 2, i, green);
    const V mean = mean_of(red, green, blue), per_mean = Div(one, Max(mean, Set(floats, 1e-30F)));
    const V strength = Mul(Mul(Sub(Max(Max(red, green), blue), mean), per_mean), per_most);
    const V kept = Div(one, Sqrt(MulAdd(strength, strength, one)));
    const V excess = Mul(Mul(strength, kept), Set(floats, most_band_excess)), level = LoadU(floats, levels + i);
    const V gain = Div(Mul(Mul(level, per_mean), Set(floats, 255)), MulAdd(excess, Mul(level, level), one));
    const auto shown = [&](V channel) HWY_ATTR { return Mul(MulAdd(Sub(channel, mean), kept, mean), gain); };
    store_rounded(shown(red), shown(green), shown(blue), rounding, colors, i);
  }
}

// The compiler vectorises this one.
void blend_row(std::span<const Color> layer, bool as_ink, std::span<Color> colors) {
  const auto* HWY_RESTRICT from = reinterpret_cast<const uint8_t*>(layer.data());
  auto* HWY_RESTRICT to = reinterpret_cast<uint8_t*>(colors.data());
  const uint8_t flip = as_ink ? 0 : 255;  // Light is ink in the negative.
  for (size_t i = 0; i < colors.size_bytes(); ++i) {
    const auto product = static_cast<uint16_t>((from[i] ^ flip) * (to[i] ^ flip) + 127);
    to[i] = static_cast<uint8_t>(product / 255) ^ flip;
  }
}

}  // namespace hubble::HUBBLE_TARGET
HUBBLE_AFTER_TARGET();

#if HWY_ONCE
namespace hubble {

HWY_EXPORT(lit_extremes);
HWY_EXPORT(append_lit);
HWY_EXPORT(levels_of_row);
HWY_EXPORT(sobel_of_row);
HWY_EXPORT(colors_of_row);
HWY_EXPORT(blend_row);
HWY_EXPORT(shade_row);
HWY_EXPORT(means_of_bands);
HWY_EXPORT(colors_of_bands);

Extremes lit_extremes(std::span<const float> values, bool empty_is_nan) {
  return HWY_DYNAMIC_DISPATCH(lit_extremes)(values, empty_is_nan);
}
void append_lit(std::span<const float> values, bool empty_is_nan, std::vector<float>& lit) {
  HWY_DYNAMIC_DISPATCH(append_lit)(values, empty_is_nan, lit);
}
void levels_of_row(const LevelRule& rule, std::span<const float> values, float* levels) {
  HWY_DYNAMIC_DISPATCH(levels_of_row)(rule, values, levels);
}
void sobel_of_row(const float* below, const float* middle, const float* above, size_t count, float* edges) {
  HWY_DYNAMIC_DISPATCH(sobel_of_row)(below, middle, above, count, edges);
}
void colors_of_row(const Palette& palette, const float* levels, const int32_t* rounding, std::span<Color> colors) {
  HWY_DYNAMIC_DISPATCH(colors_of_row)(palette, levels, rounding, colors);
}
void blend_row(std::span<const Color> layer, bool as_ink, std::span<Color> colors) {
  HWY_DYNAMIC_DISPATCH(blend_row)(layer, as_ink, colors);
}
void shade_row(const float* levels, Color background, const int32_t* rounding, std::span<Color> colors) {
  HWY_DYNAMIC_DISPATCH(shade_row)(levels, background, rounding, colors);
}
void means_of_bands(const BandRow& bands, float* means) { HWY_DYNAMIC_DISPATCH(means_of_bands)(bands, means); }
void colors_of_bands(const BandRow& bands, const float* levels, const int32_t* rounding, std::span<Color> colors) {
  HWY_DYNAMIC_DISPATCH(colors_of_bands)(bands, levels, rounding, colors);
}

}  // namespace hubble
#endif
