// Float code that shaders depend on, from tests/numerics/idioms/*.glsl. An idiom reads `v` and writes `r`:
//
//   // At the peak 1 - c2 is 0, and the tiny term is all that is left.
//   // Inputs: 1e-4 1 -> 1e8
//   void highlight_peak() { float c2 = v[1] * v[1]; r[0] = 1.0 / (1.0 - c2 + v[0] * v[0] * c2); }
//
// It has one or more `Inputs` lines, on which the right results are optional. A line `// Precision: exact` or
// `// Precision: half` may stand beside them. Any other function is a helper. All files make one shader, so
// no two functions may share a signature.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "check/inputs.h"

namespace satura::test {

enum class IdiomPrecision : uint8_t {
  single,
  exact,  // A hash or a rounding: only the input module's own bits are right.
  half,   // It computes with float16_t or mediump.
};

// Inputs at which a careless rewrite shows.
struct CriticalInputs {
  std::vector<float> v;  // The rest are 0.
  std::vector<float> r;  // The right results, if the file gives them.
};

struct Idiom {
  std::string name;  // Such as "highlight_peak.comp" and "highlight_peak.frag".
  // For Vulkan 1.1. A compute shader has `buffer Data { float v[16], r[16]; }`. A fragment shader has only
  // `v` there, and `out float r[8]`.
  std::vector<uint32_t> words;
  bool is_fragment = false;
  IdiomPrecision precision = IdiomPrecision::single;
  std::vector<CriticalInputs> critical;
};

// Each idiom in both forms. The first call compiles them, and throws std::runtime_error if a file is wrong.
const std::vector<Idiom>& idioms();

// For the interpreter.
check::Inputs idiom_inputs(const CriticalInputs& critical);

}  // namespace satura::test
