// The library runs inside programs that may have changed the floating-point environment.
#include <gmock/gmock.h>

#include <cfenv>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "satura/optimizer.h"
#include "satura/satura.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

using Words = std::vector<uint32_t>;

const Words& shader() {
  static const Words words = [] {
    const ScratchDir scratch;
    write_text(scratch / "a.comp", R"(#version 460
      layout(constant_id = 0) const float k = 1.0;
      layout(binding = 0) buffer B { float r[3]; double d[2]; };
      void main() {
        float x = 2.7;
        double tiny = 1e-308lf, third = 3.0lf;
        r[0] = roundEven(x);
        r[1] = roundEven(k + x);
        r[2] = k;
        d[0] = tiny * 0.25lf;
        d[1] = 1.0lf + 1.0lf / third;
      })");
    return compile_glsl(scratch / "a.comp");
  }();
  return words;
}

// Through each entry point.
std::vector<Words> outputs() {
  const uint32_t one = 0x3f800000;
  const char* flag = "-O";
  satura_result* result = satura_optimize(shader().data(), shader().size(), &flag, 1);
  const Words of_c(satura_result_words(result),
                   satura_result_words(result) + satura_result_word_count(result));
  satura_result_destroy(result);
  return {of_c, optimize(shader(), {.specialize = {{0, "0.1"}}}).words,
          PreparedModule(shader())
              .specialize(std::array{SpecializationEntry{.size = 4}}, std::as_bytes(std::span(&one, 1)))
              .words};
}

TEST(Host, ItsRoundingModeChangesNothingAndStays) {
  const std::vector<Words> expected = outputs();
  EXPECT_THAT(disassemble(expected[0]), testing::HasSubstr("OpConstant %float 3\n"));
  for (const int mode : {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD}) {
    std::fesetround(mode);
    std::feclearexcept(FE_ALL_EXCEPT);
    const bool is_same = outputs() == expected;
    const int mode_after = std::fegetround(), raised = std::fetestexcept(FE_ALL_EXCEPT);
    std::fesetround(FE_TONEAREST);
    EXPECT_TRUE(is_same) << mode;
    EXPECT_EQ(mode_after, mode);
    EXPECT_EQ(raised, 0);
  }
}

#ifdef __SSE__
TEST(Host, FlushingDenormalsChangesNothingAndStays) {
  constexpr unsigned kFlushToZero = 0x8000, kDenormalsAreZero = 0x40;
  const std::vector<Words> expected = outputs();
  const unsigned usual = _mm_getcsr(), flushing = usual | kFlushToZero | kDenormalsAreZero;
  _mm_setcsr(flushing);
  const bool is_same = outputs() == expected;
  const unsigned after = _mm_getcsr();
  _mm_setcsr(usual);
  EXPECT_TRUE(is_same);
  EXPECT_EQ(after, flushing);
}
#endif

}  // namespace
}  // namespace satura::test
