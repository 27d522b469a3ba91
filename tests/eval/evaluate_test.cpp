#include "eval/evaluate.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <ostream>
#include <spirv/unified1/spirv.hpp>

#include "support/bits.h"
#include "support/format.h"

namespace satura {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int64_t kMin64 = std::numeric_limits<int64_t>::min();

struct Number {
  bool operator==(const Number&) const = default;

  Type type;
  std::vector<uint64_t> lanes;
};

std::ostream& operator<<(std::ostream& out, const Number& number) {
  for (const uint64_t lane : number.lanes) out << format("{:#x} ", lane);
  return out;
}

class Evaluate : public testing::Test {
 protected:
  template <class... Lane>
  Number i(uint32_t bits, Lane... lanes) {
    return {module.types.numeric(Sort::integer, bits, sizeof...(lanes)),
            {(static_cast<uint64_t>(lanes) & low_mask(bits))...}};
  }
  template <class... Lane>
  Number f(uint32_t bits, Lane... lanes) {
    return {module.types.numeric(Sort::floating, bits, sizeof...(lanes)), {encode_float(lanes, bits)...}};
  }
  template <class... Lane>
  Number b(Lane... lanes) {
    return {module.types.boolean(sizeof...(lanes)), {static_cast<uint64_t>(lanes)...}};
  }
  template <class... Lane>
  Number matrix(uint32_t columns, Lane... lanes) {
    const Type column = module.types.numeric(Sort::floating, 32, sizeof...(lanes) / columns);
    return {module.types.matrix(column, columns), {encode_float(lanes, 32)...}};
  }

  // `like` settles the result's type where the operands do not.
  Number run(Op op, const std::vector<Number>& operands, const Number& like = {}) {
    std::vector<Type> types;
    std::vector<Datum> data;
    for (const Number& operand : operands) {
      types.push_back(operand.type);
      data.push_back({&module.types[operand.type], operand.lanes});
    }
    const Type type = result_type(module.types, op, types, like.type);
    if (!type) throw std::logic_error("the operands do not fit");
    last = evaluate(module, op, module.types[type], data);
    return {type, {last.lanes.begin(), last.lanes.begin() + module.types[type].lanes}};
  }

  void expect(Op op, const std::vector<Number>& operands, const Number& result,
              Outcome outcome = Outcome::exact) {
    SCOPED_TRACE(std::string(info(op).name) + testing::PrintToString(operands));
    EXPECT_EQ(run(op, operands, result), result);
    EXPECT_EQ(last.outcome, outcome);
  }
  void expect_about(Op op, const std::vector<Number>& operands, const Number& result) {
    expect(op, operands, result, Outcome::approximate);
  }
  void expect_outcome(Outcome outcome, Op op, const std::vector<Number>& operands, const Number& like = {}) {
    run(op, operands, like);
    EXPECT_EQ(last.outcome, outcome) << info(op).name << testing::PrintToString(operands);
  }

  void add_entry_point(spv::ExecutionMode mode, uint32_t bits) {
    module.entry_points.push_back(
        {.modes = {{spv::OpExecutionMode, {Operand::literal(mode), Operand::literal(bits)}}}});
  }

  Module module;
  Evaluation last;
};

TEST_F(Evaluate, IntegersWrapAtTheirWidth) {
  expect(Op::iadd, {i(8, 200), i(8, 100)}, i(8, 44));
  expect(Op::isub, {i(16, 0), i(16, 1)}, i(16, 0xffff));
  expect(Op::imul, {i(32, 0x10001), i(32, 0x10001)}, i(32, 0x20001));
  expect(Op::ineg, {i(64, kMin64, 1)}, i(64, kMin64, -1));
  expect(Op::iabs, {i(8, -128, -5, 5)}, i(8, -128, 5, 5));
  expect(Op::isign, {i(16, -9, 0, 9)}, i(16, -1, 0, 1));
  expect(Op::smin, {i(8, -1), i(8, 1)}, i(8, -1));
  expect(Op::umin, {i(8, -1), i(8, 1)}, i(8, 1));
  expect(Op::sclamp, {i(32, -9, 0, 9), i(32, -2, -2, -2), i(32, 3, 3, 3)}, i(32, -2, 0, 3));
}

TEST_F(Evaluate, SignedDivisionFollowsEachOpsSign) {
  for (const uint32_t bits : {8, 16, 32, 64}) {
    const std::vector operands{i(bits, 7, -7, 7, -7, -6), i(bits, 3, 3, -3, -3, 3)};
    expect(Op::sdiv, operands, i(bits, 2, -2, -2, 2, -2));
    expect(Op::srem, operands, i(bits, 1, -1, 1, -1, 0));
    expect(Op::smod, operands, i(bits, 1, 2, -2, -1, 0));
  }
  expect(Op::udiv, {i(8, -7), i(8, 3)}, i(8, 83));
  expect(Op::umod, {i(64, -1), i(64, 10)}, i(64, 5));
}

TEST_F(Evaluate, Traps) {
  for (const Op op : {Op::udiv, Op::umod, Op::sdiv, Op::srem, Op::smod}) {
    expect_outcome(Outcome::trap, op, {i(32, 1, 1), i(32, 1, 0)});
  }
  expect_outcome(Outcome::trap, Op::sdiv, {i(64, kMin64), i(64, -1)});
  expect_outcome(Outcome::trap, Op::smod, {i(8, -128), i(8, -1)});
  expect_outcome(Outcome::trap, Op::extract_lane, {i(32, 1, 2), i(32, 2)});
  expect_outcome(Outcome::trap, Op::insert_lane, {i(32, 1, 2), i(32, 0), i(8, -1)});
  for (const double x : {0x1p31, -0x1.000002p31, kNan, kInf}) {
    expect_outcome(Outcome::trap, Op::f2s, {f(32, x)}, i(32, 0));
  }
  expect_outcome(Outcome::trap, Op::f2s, {f(16, -kInf)}, i(32, 0));
  expect_outcome(Outcome::trap, Op::f2u, {f(32, -1)}, i(32, 0));
  expect_outcome(Outcome::trap, Op::f2u, {f(64, 0x1p64)}, i(64, 0));
}

TEST_F(Evaluate, UndefinedLanesAreMarkedAndZero) {
  expect(Op::ishl, {i(8, 1, 1, 1), i(32, 7, 8, 256)}, i(8, 128, 0, 0), Outcome::undefined);
  EXPECT_EQ(last.undefined_lanes, 0b110);
  expect_outcome(Outcome::undefined, Op::ubit_extract, {i(32, 1), i(32, 30), i(32, 3)});
  expect_outcome(Outcome::undefined, Op::ubit_extract, {i(32, 1), i(64, 2), i(64, -1)});
  expect_outcome(Outcome::undefined, Op::uclamp, {i(32, 1), i(32, 3), i(32, 2)});
  expect_outcome(Outcome::undefined, Op::fclamp, {f(32, 1), f(32, 3), f(32, 2)});
  expect_outcome(Outcome::undefined, Op::fsmoothstep, {f(32, 1), f(32, 1), f(32, 2)});
  expect_outcome(Outcome::undefined, Op::fpow, {f(32, -2), f(32, 2)});
  expect_outcome(Outcome::undefined, Op::fpow, {f(32, 0), f(32, 0)});
  expect_outcome(Outcome::undefined, Op::fatan2, {f(32, 0), f(32, 0)});
  expect_outcome(Outcome::undefined, Op::fmod, {f(32, 1), f(32, 0)});
  expect_outcome(Outcome::undefined, Op::ldexp, {f(32, 2), i(32, 127)});
  for (const Op op : {Op::fsqrt, Op::frsqrt, Op::flog, Op::fasin, Op::facos, Op::facosh, Op::fatanh}) {
    expect_outcome(Outcome::undefined, op, {f(32, -2)});
  }
}

TEST_F(Evaluate, Bits) {
  expect(Op::sshr, {i(16, 0x8000, 0x4000), i(8, 15, 14)}, i(16, -1, 1));
  expect(Op::ushr, {i(64, -1), i(32, 63)}, i(64, 1));
  expect(Op::bit_count, {i(64, -1, 5)}, i(32, 64, 2));
  expect(Op::bit_reverse, {i(32, 0x12345678)}, i(32, 0x1e6a2c48));
  expect(Op::find_lsb, {i(32, 0, 24, 0x80000000)}, i(32, -1, 3, 31));
  expect(Op::ufind_msb, {i(32, 0, 24, -1)}, i(32, -1, 4, 31));
  expect(Op::sfind_msb, {i(32, 0, -1, -17, 16)}, i(32, -1, -1, 4, 4));
  expect(Op::bit_insert, {i(32, -1, 0), i(32, 0x12, -1), i(32, 4), i(32, 8)}, i(32, 0xfffff12f, 0xff0));
  expect(Op::bit_insert, {i(64, 1), i(64, -2), i(8, 0), i(8, 64)}, i(64, -2));
  expect(Op::sbit_extract, {i(32, 0xf80, 0x780), i(32, 4), i(32, 8)}, i(32, -8, 0x78));
  expect(Op::sbit_extract, {i(32, -1), i(32, 32), i(32, 0)}, i(32, 0));
  expect(Op::ubit_extract, {i(32, 0xabcd), i(32, 4), i(32, 8)}, i(32, 0xbc));
}

TEST_F(Evaluate, ComparisonsKnowOfNan) {
  const std::vector operands{f(16, 1, 2, 0.0, kNan), f(16, 2, 1, -0.0, 1)};
  expect(Op::feq, operands, b(0, 0, 1, 0));
  expect(Op::fne, operands, b(1, 1, 0, 0));
  expect(Op::flt, operands, b(1, 0, 0, 0));
  expect(Op::fle, operands, b(1, 0, 1, 0));
  expect(Op::fequ, operands, b(0, 0, 1, 1));
  expect(Op::fneu, operands, b(1, 1, 0, 1));
  expect(Op::fltu, operands, b(1, 0, 0, 1));
  expect(Op::fleu, operands, b(1, 0, 1, 1));
}

TEST_F(Evaluate, SixteenLanes) {
  const Number counting = i(8, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  expect(Op::imul, {counting, counting},
         i(8, 0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225));
  expect(Op::bitcast, {counting}, i(64, 0x0706050403020100, 0x0f0e0d0c0b0a0908));
  expect(Op::bitcast, {i(64, 0x0706050403020100, 0x0f0e0d0c0b0a0908)}, counting);
  expect(Op::extract_lane, {counting, i(32, 15)}, i(8, 15));
  run(Op::ishl, {counting, counting});
  EXPECT_EQ(last.undefined_lanes, 0xff00);
}

TEST_F(Evaluate, FloatsRoundToNearestEven) {
  expect(Op::fadd, {f(16, 2048, 2050), f(16, 1, 1)}, f(16, 2048, 2052));
  expect(Op::fadd, {f(64, 0.1), f(64, 0.2)}, f(64, 0.30000000000000004));
  expect(Op::fmul, {f(16, 300, 0x1p-14), f(16, 300, 0.5)}, f(16, kInf, 0x1p-15));
  expect(Op::fsub, {f(32, 0.0, -0.0), f(32, 0.0, 0.0)}, f(32, 0.0, -0.0));
  expect(Op::fround_even, {f(32, 0.5, 1.5, -2.5)}, f(32, 0, 2, -2));
  expect(Op::fround, {f(32, 0.4, -1.6)}, f(32, 0, -2));
  expect_outcome(Outcome::approximate, Op::fround, {f(32, -2.5)});
  expect(Op::ffract, {f(32, -1.25)}, f(32, 0.75));
  expect(Op::ldexp, {f(64, 3), i(8, -2)}, f(64, 0.75));
}

TEST_F(Evaluate, ArithmeticGivesOneNanAndMovesKeepTheirs) {
  const Number odd_nan{f(32, 0).type, {0xff800001}};
  expect(Op::fsub, {f(64, kInf), f(64, kInf)}, {f(64, 0).type, {0x7ff8000000000000}});
  expect(Op::fmul, {odd_nan, f(32, 1)}, {odd_nan.type, {0x7fc00000}});
  expect(Op::select, {b(1), odd_nan, f(32, 1)}, odd_nan);
  expect(Op::bitcast, {odd_nan}, i(32, 0xff800001));
}

TEST_F(Evaluate, MinimaAndMaxima) {
  expect(Op::nmin, {f(32, kNan, 1, 0.0, -0.0), f(32, 2, kNan, -0.0, 0.0)}, f(32, 2, 1, -0.0, -0.0));
  expect(Op::nmax, {f(32, kNan, 1, 0.0, -0.0), f(32, 2, kNan, -0.0, 0.0)}, f(32, 2, 1, 0.0, 0.0));
  expect(Op::nclamp, {f(32, kNan), f(32, 0), f(32, 1)}, f(32, 0));
  expect_outcome(Outcome::approximate, Op::fmin, {f(32, kNan), f(32, 1)});
}

TEST_F(Evaluate, Conversions) {
  expect(Op::s2s, {i(8, -2)}, i(64, -2));
  expect(Op::u2u, {i(8, -2)}, i(64, 254));
  expect(Op::f2s, {f(32, -0x1p31, -2.9)}, i(32, 0x80000000, -2));
  expect(Op::f2u, {f(64, -0.9, 0x1p63)}, i(64, 0, kMin64));
  expect(Op::s2f, {i(64, kMin64, 0, -3)}, f(32, -0x1p63, 0.0, -3));
  // Rounding through a double would lose the last bit, and then round the tie down.
  expect(Op::u2f, {i(64, 0x8000008000000001)}, f(32, 0x1.000002p63));
  expect(Op::f2f, {f(64, 65519.9, 65520)}, f(16, 65504, kInf));
  expect_about(Op::quantize_f16, {f(32, 1.0001, -0x1p-15, 1e6)}, f(32, 1, -0.0, kInf));
}

TEST_F(Evaluate, Packing) {
  expect_about(Op::pack_half_2x16, {f(32, 1, -2)}, i(32, 0xc0003c00));
  expect_about(Op::pack_unorm_4x8, {f(32, -1, 0.2, 1, 7)}, i(32, 0xffff3300));
  expect_about(Op::pack_snorm_2x16, {f(32, -3, 1)}, i(32, 0x7fff8001));
  expect(Op::unpack_half_2x16, {i(32, 0xc0003c00)}, f(32, 1, -2));
  expect_about(Op::unpack_snorm_4x8, {i(32, 0x007f8180)}, f(32, -1, -1, 1, 0));
  expect_about(Op::unpack_unorm_2x16, {i(32, 0xffff3333)}, f(32, 0.2, 1));
}

TEST_F(Evaluate, Formulas) {
  expect_about(Op::fmod, {f(32, -7), f(32, 3)}, f(32, 2));
  expect_about(Op::frem, {f(32, -7), f(32, 3)}, f(32, -1));
  expect_about(Op::fmix, {f(32, 2), f(32, 10), f(32, 0.25)}, f(32, 4));
  expect_about(Op::fsmoothstep, {f(32, 0), f(32, 4), f(32, 1)}, f(32, 0.15625));
  expect(Op::fstep, {f(32, 1, 1), f(32, 1, 0.5)}, f(32, 1, 0));
  expect_about(Op::dot, {f(64, 1, 2, 3), f(64, 4, 5, 6)}, f(64, 32));
  expect_about(Op::distance, {f(32, 4, 6), f(32, 1, 2)}, f(32, 5));
  expect_about(Op::normalize, {f(32, 3, -4)}, f(32, 0.6, -0.8));
  expect_about(Op::cross, {f(32, 1, 2, 3), f(32, 4, 5, 6)}, f(32, -3, 6, -3));
  expect_about(Op::reflect, {f(32, 1, -1), f(32, 0, 1)}, f(32, 1, 1));
  expect_about(Op::refract, {f(32, 0, -1), f(32, 0, 1), f(32, 0.5)}, f(32, 0, -1));
  expect_about(Op::refract, {f(32, 1, 0), f(32, 0, 1), f(32, 2)}, f(32, 0, 0));
  expect_about(Op::face_forward, {f(32, 1, 2), f(32, 1, 0), f(32, 1, 0)}, f(32, -1, -2));
  expect_about(Op::fpow, {f(32, 3, 0, 4), f(32, 4, 2, -0.5)}, f(32, 81, 0, 0.5));
}

TEST_F(Evaluate, MatricesLieColumnAfterColumn) {
  const Number tall = matrix(2, 1, 2, 3, 4, 5, 6), wide = matrix(3, 1, 4, 2, 5, 3, 6);
  expect(Op::transpose, {tall}, wide);
  expect_about(Op::mat_times_vec, {tall, f(32, 1, 10)}, f(32, 41, 52, 63));
  expect_about(Op::vec_times_mat, {f(32, 1, 10, 100), tall}, f(32, 321, 654));
  expect_about(Op::mat_times_mat, {wide, tall}, matrix(2, 14, 32, 32, 77));
  expect(Op::outer_product, {f(32, 1, 2, 3), f(32, 1, 10)}, matrix(2, 1, 2, 3, 10, 20, 30));
  expect(Op::mat_times_scalar, {tall, f(32, 2)}, matrix(2, 2, 4, 6, 8, 10, 12));
}

TEST_F(Evaluate, InvertsByCofactors) {
  expect_about(Op::determinant, {matrix(2, 1, 2, 3, 4)}, f(32, -2));
  expect_about(Op::determinant, {matrix(4, 1, 2, 3, 4, 0, 2, 1, 5, 3, 0, 1, 2, 1, 1, 0, 2)}, f(32, 20));
  expect_about(Op::inverse, {matrix(2, 1, 2, 3, 4)}, matrix(2, -2, 1, 1.5, -0.5));
  expect_about(Op::inverse, {matrix(3, 1, 2, 3, 0, 1, 4, 5, 6, 0)},
               matrix(3, -24, 18, 5, 20, -15, -4, -5, 4, 1));
}

TEST_F(Evaluate, RoundsToZeroAtTheDeclaredWidths) {
  add_entry_point(spv::ExecutionModeRoundingModeRTZ, 32);
  add_entry_point(spv::ExecutionModeRoundingModeRTZ, 64);
  expect(Op::fadd, {f(32, 1, -1), f(32, -1e-30, -0x1.8p-24)}, f(32, 0x1.fffffep-1, -1));
  expect(Op::fadd, {f(64, 0.1, 0x1p1023), f(64, 0.2, 0x1p1023)}, f(64, 0.3, 0x1.fffffffffffffp1023));
  expect(Op::fmul, {f(32, 1e30, kInf), f(32, -1e30, 2)}, f(32, -0x1.fffffep127, kInf));
  expect(Op::fmul, {f(64, 0.1, 0x3p-1074, 0), f(64, 3, 0.5, 2)}, f(64, 0.3, 0x1p-1074, 0));
  expect(Op::u2f, {i(64, -1)}, f(64, 0x1.fffffffffffffp63));
  expect(Op::fadd, {f(16, 2050), f(16, 1)}, f(16, 2052));
}

TEST_F(Evaluate, FlushesDenormalsInArithmeticAlone) {
  add_entry_point(spv::ExecutionModeDenormFlushToZero, 32);
  expect(Op::fmul, {f(32, -0x1p-126), f(32, 0.5)}, f(32, -0.0));
  expect_about(Op::fabs, {f(32, 0x1p-127)}, f(32, 0));
  expect(Op::select, {b(1), f(32, 0x1p-127), f(32, 1)}, f(32, 0x1p-127));
}

TEST_F(Evaluate, DeclinesWhereEntryPointsDisagree) {
  add_entry_point(spv::ExecutionModeRoundingModeRTZ, 32);
  add_entry_point(spv::ExecutionModeRoundingModeRTE, 32);
  expect_outcome(Outcome::trap, Op::fadd, {f(32, 1), f(32, 0.1)});
  expect(Op::fadd, {f(16, 1), f(16, 1)}, f(16, 2));
}

TEST_F(Evaluate, ElementaryFunctionsAgreeWithLibm) {
  const std::vector<std::pair<Op, double (*)(double)>> functions{
      {Op::fexp, exp},   {Op::fexp2, exp2},   {Op::flog, log},     {Op::flog2, log2},
      {Op::fsin, sin},   {Op::fcos, cos},     {Op::ftan, tan},     {Op::fasin, asin},
      {Op::facos, acos}, {Op::fatan, atan},   {Op::fsinh, sinh},   {Op::fcosh, cosh},
      {Op::ftanh, tanh}, {Op::fasinh, asinh}, {Op::facosh, acosh}, {Op::fatanh, atanh}};
  for (const auto& [op, reference] : functions) {
    for (int step = -400; step < 400; ++step) {
      const double x = std::pow(1.07, step) * (step % 2 == 0 ? 1.001 : -1), wanted = reference(x);
      const double got = decode_float(run(op, {f(64, x)}).lanes[0], 64);
      ASSERT_EQ(last.outcome, std::isnan(wanted) ? Outcome::undefined : Outcome::approximate);
      if (std::isnan(wanted) || got == wanted) continue;
      ASSERT_NEAR(got, wanted, 1e-14 * std::abs(wanted)) << info(op).name << " of " << x;
    }
  }
  for (const double y : {-3.0, -0.0, 0.5}) {
    for (const double x : {-2.0, 0.25, kInf})
      expect_about(Op::fatan2, {f(32, y), f(32, x)}, f(32, atan2(y, x)));
  }
}

}  // namespace
}  // namespace satura
