// What `--prove` makes of a pair of modules.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/verdict.h"
#include "satura/optimizer.h"

namespace satura::tool {

constexpr std::string_view kProved = "proved";

// Throws if satura was built without Z3.
void expect_prover();

// `no_difference` stands for a proof. The test runs too, since only it can confirm a difference.
Verdict prove_modules(const Module& original, const Module& changed, const CheckOptions& options);

// kProved, or why the output is not.
std::string prove_result(std::string_view input, const Result& result, const Options& options);

}  // namespace satura::tool
