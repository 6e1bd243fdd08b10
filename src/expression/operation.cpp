// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "expression/operation.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "expression/operation.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// This needs the two above.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace hubble::expression::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Lanes = hn::CappedTag<double, widest_vector>;
using Vector = hn::Vec<Lanes>;

HWY_INLINE Vector one_where(hn::Mask<Lanes> holds) { return hn::IfThenElseZero(holds, hn::Set(Lanes(), 1)); }

HWY_INLINE Vector unless_nan(Vector a, Vector b, Vector result) {
  const Vector nan = hn::Set(Lanes(), std::numeric_limits<double>::quiet_NaN());
  return hn::IfThenElse(hn::Or(hn::IsNaN(a), hn::IsNaN(b)), nan, result);
}

// Highway's logarithms are for finite, positive numbers.
HWY_INLINE Vector with_limits_of_log(Vector a, Vector log) {
  const Vector zero = hn::Zero(Lanes()), endless = hn::Set(Lanes(), std::numeric_limits<double>::infinity());
  const Vector nan = hn::Set(Lanes(), std::numeric_limits<double>::quiet_NaN());
  return hn::IfThenElse(hn::Gt(a, zero), hn::IfThenElse(hn::Lt(a, endless), log, endless),
                        hn::IfThenElse(hn::Eq(a, zero), hn::Neg(endless), nan));
}

// For positive, normal numbers. Each is split into 2^k m with m between √½ and √2. Then ln m = 2 (s + s³/3 + s⁵/5 +
// ...) for s = (m − 1) / (m + 1), and ten terms give all the digits.
HWY_INLINE Vector log10_of_normal(Vector a) {
  const Lanes d;
  const hn::RebindToUnsigned<Lanes> u;
  const auto bits_of = [&](double value) HWY_ATTR { return hn::BitCast(u, hn::Set(d, value)); };
  const auto least = bits_of(std::numbers::sqrt2 / 2);
  const auto shifted = hn::Add(hn::BitCast(u, a), hn::Sub(bits_of(1), least));
  const Vector m = hn::BitCast(d, hn::Add(hn::And(shifted, hn::Set(u, (uint64_t{1} << 52) - 1)), least));
  const Vector k =
      hn::Sub(hn::BitCast(d, hn::Or(hn::ShiftRight<52>(shifted), bits_of(0x1p52))), hn::Set(d, 0x1p52 + 1023));
  const Vector s = hn::Div(hn::Sub(m, hn::Set(d, 1)), hn::Add(m, hn::Set(d, 1)));
  const Vector z = hn::Mul(s, s), z2 = hn::Mul(z, z), z4 = hn::Mul(z2, z2);
  const auto term = [&](int power) HWY_ATTR { return hn::Set(d, 2 * std::numbers::log10e / power); };
  const auto pair = [&](int power) HWY_ATTR { return hn::MulAdd(term(power + 2), z, term(power)); };
  const Vector late = hn::MulAdd(term(19), z4, hn::MulAdd(pair(15), z2, pair(11)));
  const Vector series = hn::MulAdd(hn::MulAdd(late, z4, hn::MulAdd(pair(7), z2, pair(3))), z, term(1));
  return hn::MulAdd(s, series, hn::Mul(k, hn::Set(d, std::numbers::ln2 * std::numbers::log10e)));
}

// A cut such as log10(T)>=4 needs the exact result at a power of ten, so the standard library gives those near one.
HWY_INLINE Vector log10_of(Vector a) {
  const Lanes d;
  using Limits = std::numeric_limits<double>;
  const Vector log = log10_of_normal(a);
  const auto is_normal = hn::And(hn::Ge(a, hn::Set(d, Limits::min())), hn::Le(a, hn::Set(d, Limits::max())));
  const auto is_done = hn::And(is_normal, hn::Ge(hn::Abs(hn::Sub(log, hn::Round(log))), hn::Set(d, 0x1p-40)));
  if (HWY_LIKELY(hn::AllTrue(d, is_done))) return log;
  const auto is_rare = hn::AndNot(is_done, hn::And(hn::Gt(a, hn::Zero(d)), hn::Le(a, hn::Set(d, Limits::max()))));
  if (hn::AllFalse(d, is_rare)) return with_limits_of_log(a, log);
  std::array<double, widest_vector> lanes{};
  hn::StoreU(a, d, lanes.data());
  for (size_t i = 0; i < hn::Lanes(d); ++i) lanes[i] = std::log10(lanes[i]);
  return hn::IfThenElse(is_done, log, hn::LoadU(d, lanes.data()));
}

template <Operation operation>
HWY_INLINE Vector result_of(Vector a, Vector b, Vector c) {
  using enum Operation;
  const Vector zero = hn::Zero(Lanes()), one = hn::Set(Lanes(), 1);
  switch (operation) {
    case add: return hn::Add(a, b);
    case subtract: return hn::Sub(a, b);
    case multiply: return hn::Mul(a, b);
    case divide: return hn::Div(a, b);
    case negate: return hn::Neg(a);
    case less: return unless_nan(a, b, one_where(hn::Lt(a, b)));
    case less_equal: return unless_nan(a, b, one_where(hn::Le(a, b)));
    case greater: return unless_nan(a, b, one_where(hn::Gt(a, b)));
    case greater_equal: return unless_nan(a, b, one_where(hn::Ge(a, b)));
    case equal: return unless_nan(a, b, one_where(hn::Eq(a, b)));
    case not_equal: return unless_nan(a, b, one_where(hn::Not(hn::Eq(a, b))));
    case both: return hn::IfThenZeroElse(hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)), unless_nan(a, b, one));
    case either:
      return hn::IfThenElse(hn::Or(hn::Gt(hn::Abs(a), zero), hn::Gt(hn::Abs(b), zero)), one, unless_nan(a, b, zero));
    case opposite: return unless_nan(a, a, one_where(hn::Eq(a, zero)));
    case sqrt: return hn::Sqrt(a);
    case ln: return with_limits_of_log(a, hn::Log(Lanes(), a));
    case log10: return log10_of(a);
    case abs: return hn::Abs(a);
    case min: return unless_nan(a, b, hn::Min(a, b));
    case max: return unless_nan(a, b, hn::Max(a, b));
    case choose: return unless_nan(a, a, hn::IfThenElse(hn::Eq(a, zero), c, b));
    default: return hn::NegMulAdd(hn::Round(hn::Div(a, b)), b, a);
  }
}

template <Operation operation>
void apply_one(const double* a, const double* b, const double* c, double* result, size_t count) {
  if constexpr (operation == Operation::power) {
    for (size_t i = 0; i < count; ++i) result[i] = std::pow(a[i], b[i]);
  } else if constexpr (operation == Operation::exp) {
    for (size_t i = 0; i < count; ++i) result[i] = std::exp(a[i]);
  } else {
    const Lanes d;
    for (size_t i = 0; i < count; i += hn::Lanes(d))
      hn::StoreU(result_of<operation>(hn::LoadU(d, a + i), hn::LoadU(d, b + i), hn::LoadU(d, c + i)), d, result + i);
  }
}

template <size_t... index>
constexpr auto all_loops(std::index_sequence<index...> /*indices*/) {
  return std::array{&apply_one<static_cast<Operation>(index)>...};
}

void apply_any(Operation operation, const std::array<const double*, 3>& operands, double* result, size_t count) {
  static constexpr auto loops = all_loops(std::make_index_sequence<operations.size()>());
  loops.at(static_cast<size_t>(operation))(operands[0], operands[1], operands[2], result, count);
}

}  // namespace hubble::expression::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hubble::expression {

HWY_EXPORT(apply_any);

void apply(Operation operation, const std::array<const double*, 3>& operands, double* result, size_t count) {
  HWY_DYNAMIC_DISPATCH(apply_any)(operation, operands, result, count);
}

}  // namespace hubble::expression
#endif
