// Highway compiles this file once for each instruction set, and picks the best at run time.
#include "expression/operation.hpp"

#include <array>
#include <cmath>
#include <limits>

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

// A cut such as log10(T)>=4 needs the exact result at a power of ten, so the standard library gives those near one.
HWY_INLINE Vector log10_of(Vector a) {
  const Lanes d;
  const Vector log = with_limits_of_log(a, hn::Log10(d, a));
  const auto is_near_whole = hn::Lt(hn::Abs(hn::Sub(log, hn::Round(log))), hn::Set(d, 0x1p-40));
  if (HWY_LIKELY(hn::AllFalse(d, is_near_whole))) return log;
  std::array<double, widest_vector> lanes{};
  hn::StoreU(a, d, lanes.data());
  for (size_t i = 0; i < hn::Lanes(d); ++i) lanes[i] = std::log10(lanes[i]);
  return hn::IfThenElse(is_near_whole, hn::LoadU(d, lanes.data()), log);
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
