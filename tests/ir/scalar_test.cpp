#include "ir/scalar.h"

#include <gtest/gtest.h>

#include "text/parser.h"

namespace satura::test {
namespace {

// The lanes of the value that a function returns.
class Returned {
 public:
  explicit Returned(std::string_view text) : module_(parse_module(text)) {}

  Scalar operator[](uint32_t lane) const {
    const Body& body = module_.functions[FunctionId(0)].body;
    return {module_, body, body[Value(body.size() - 1)].arg(0), lane};
  }

 private:
  Module module_;
};

TEST(Scalar, ReadsAConstantAsEachSort) {
  const Returned bytes("fn @f() -> i8x2 { return (-2, 5) }");
  EXPECT_TRUE(bytes[0].is_constant());
  EXPECT_FALSE(bytes[0].is_arithmetic());
  EXPECT_EQ(bytes[0].as_int(), -2);
  EXPECT_EQ(bytes[0].as_uint(), 254U);
  EXPECT_EQ(bytes[1].as_int(), 5);
  EXPECT_EQ(Returned("fn @f() -> i64 { return -1 }")[0].as_uint(), ~uint64_t{0});
  EXPECT_EQ(Returned("fn @f() -> f16x2 { return (1.0, -0.5) }")[1].as_float(), -0.5);
  EXPECT_EQ(Returned("fn @f() -> f64 { return 0.1 }")[0].as_float(), 0.1);

  const Returned truths("fn @f() -> boolx2 { return (false, true) }");
  EXPECT_FALSE(truths[0].as_bool());
  EXPECT_TRUE(truths[1].as_bool());
}

TEST(Scalar, FollowsSwizzlesAndCopies) {
  const Returned lanes(R"(fn @f(%v: i32x4) -> i32x3 {
    %a = swizzle %v.wz, 7
    %b = copy %a
    %c = swizzle %b.zxx
    return %c
  })");
  EXPECT_EQ(lanes[0].as_int(), 7);
  EXPECT_FALSE(lanes[1].is_constant());
  EXPECT_EQ(lanes[1].op(), Op::param);
  EXPECT_EQ(lanes[1].lane(), 3U);
  EXPECT_TRUE(lanes[1] == lanes[2]);
  EXPECT_FALSE(lanes[0] == lanes[1]);
}

TEST(Scalar, ChasesAnOperandThroughSwizzles) {
  const Returned lanes(R"(fn @f(%v: i32x16, %n: i32) -> i32 {
    %a = swizzle %v.xp
    %sum = iadd %a, (1, 2)
    %field = ubit_extract %sum, %n, 4
    %r = swizzle %field.y
    return %r
  })");
  EXPECT_TRUE(lanes[0].is_arithmetic());
  EXPECT_EQ(lanes[0].op(), Op::ubit_extract);
  EXPECT_EQ(lanes[0].operand(2).as_int(), 4);
  const Scalar sum = lanes[0].operand(0);
  EXPECT_EQ(sum.op(), Op::iadd);
  EXPECT_EQ(sum.operand(0).lane(), 15U);
  EXPECT_EQ(sum.operand(1).as_int(), 2);
}

}  // namespace
}  // namespace satura::test
