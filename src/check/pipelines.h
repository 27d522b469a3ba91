// Tests whether one pipeline may stand in for another. Each stage runs on what the one before it wrote, and
// all that the outside can see of each stage must agree, as for `compare_modules`.
#pragma once

#include <span>

#include "check/compare.h"

namespace satura::check {

// The stages are in order. Floats may differ by their worst-case bounds, and no run is guided. Throws
// Unsupported if an interface cannot be laid out.
Comparison compare_pipelines(std::span<const Module> original, std::span<const Module> changed,
                             const CompareOptions& options = {});

}  // namespace satura::check
