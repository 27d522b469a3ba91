#include <vector>

#include "api/write.h"
#include "checks.h"
#include "text/parser.h"

namespace {

// Something for most rules to match.
std::vector<uint32_t> sample_module() {
  satura::Module module = satura::parse_module(R"(
    fn @f(%a: i32, %b: i32, %x: f32x2, %y: f32x2, %m: f32x2x2) -> (i32, f32x2, bool) {
      %sum = iadd %a, %b
      %scaled = imul %sum, 12
      %bits = ishl %scaled, 3
      %masked = iand %bits, %a
      %less = ult %masked, %b
      %part = sdiv %masked, -4
      %chosen = select %less, %part, %a
      %product = fmul %x, (2.0, 0.5) [fast]
      %added = fadd %product, %y [fast]
      %negated = fneg %added [fast]
      %root = fsqrt %negated [fast]
      %ratio = fdiv %x, %root [fast]
      %turned = mat_times_vec %m, %ratio [fast]
      %length = dot %turned, %y [fast]
      %near = flt %length, 1.0 [fast]
      %both = band %near, %less
      return %chosen, %turned, %both
    })");
  return satura::write_spirv(module, satura::Unused::keep);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const std::vector<uint32_t> kModule = sample_module();
  const std::string text(data, data + size);
  satura::Options options;
  options.rules = {{text.starts_with('[') ? "fuzz.py" : "fuzz.rules", text}};
  satura::fuzz::optimize_or_refuse(kModule, options);
  return 0;
}
