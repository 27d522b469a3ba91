// One module through the optimizer, with the checks and the reports that the flags ask for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/optimizer_flags.h"
#include "common/verdict.h"

namespace satura::tool {

// Tests a result against the SPIR-V or IR text that it was made of.
Verdict check_result(std::string_view bytes, const std::string& place, const Options& options,
                     const Result& result);

// Prints and validates as the flags ask. Throws if the Khronos validator objects or cannot be run.
void inspect_result(std::span<const uint32_t> words, const Result& result, const OptimizerFlags& flags,
                    double milliseconds);

// Takes SPIR-V or IR text, and `place` names it. Throws if the Khronos validator objects or cannot be run, or
// if --check finds a difference. `verdict` is set in that case too.
Result optimize_module(std::string_view bytes, const std::string& place, const OptimizerFlags& flags,
                       std::optional<Verdict::Kind>* verdict = nullptr);

}  // namespace satura::tool
