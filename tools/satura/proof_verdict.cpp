#include "satura/proof_verdict.h"

#include "common/module_file.h"
#include "refine/stages.h"
#include "support/error.h"

namespace satura::tool {

#ifdef SATURA_HAS_PROVER
namespace {

// Where IR text has no order, a proof of it would be one of some placement.
constexpr const char* kOnlyOfSpirv = "only SPIR-V is proved, not IR text";

}  // namespace

void expect_prover() {}

Verdict prove_modules(const Module& original, const Module& changed, const CheckOptions& options) {
  Verdict test = check_modules(original, changed, options);
  if (test.kind == Verdict::different) return test;
  const refine::Proof proof =
      options.are_both_spirv
          ? refine::prove_refinement(original, changed, refine::kUsualSteps * options.effort)
          : refine::Proof{.obstacle = kOnlyOfSpirv};
  if (!proof.is_proved)
    return {.text = format("no proof: {}\nthe test: {}", proof.obstacle,
                           test.text.substr(0, test.text.find('\n')))};
  return {
      .kind = Verdict::no_difference,
      .text = format("{}: {}", kProved,
                     proof.is_over_reals ? "floats with freedoms agree over the reals, and all else on bits"
                                         : "every result agrees on bits")};
}

std::string prove_result(std::string_view input, const Result& result, const Options& options) {
  if (result.status != Status::optimized) return "the module was left unchanged";
  if (!is_spirv(input)) return kOnlyOfSpirv;
  const refine::Proof proof = refine::prove_output(to_words(input), result.words, options);
  return proof.is_proved ? std::string(kProved) : proof.obstacle;
}
#else
void expect_prover() {
  fail<std::runtime_error>("this satura was built without Z3; build it with -DSATURA_BUILD_PROVER=ON");
}

Verdict prove_modules(const Module& /*original*/, const Module& /*changed*/,
                      const CheckOptions& /*options*/) {
  expect_prover();
  return {};
}

std::string prove_result(std::string_view /*input*/, const Result& /*result*/, const Options& /*options*/) {
  expect_prover();
  return {};
}
#endif

}  // namespace satura::tool
