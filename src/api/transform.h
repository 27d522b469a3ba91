// From words to words: read, run the pipeline, write.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/pipeline.h"
#include "passes/spec_constants.h"

namespace satura {

// Throws InvalidInput, InvalidOptions, Unsupported or InternalError.
std::vector<uint32_t> transform(std::span<const uint32_t> words, const Options& options,
                                SpecConstants& constants, Rulebook& rules);

// What the options ask of the pipeline.
PipelineOptions pipeline_options(const Options& options, Rulebook& rules);

}  // namespace satura
