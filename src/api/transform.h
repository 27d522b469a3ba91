// From words to words: read, run the pipeline, write.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "api/pipeline.h"
#include "passes/spec_constants.h"

namespace satura {

struct Context {
  SpecConstants& constants;
  Rulebook& rules;
  std::vector<std::string>& warnings;
};

// Throws InvalidInput, InvalidOptions, Unsupported or InternalError.
std::vector<uint32_t> transform(std::span<const uint32_t> words, const Options& options,
                                const Context& context);
// The same for a module that `read_as_asked` gave with these options, and whose types need no constant.
std::vector<uint32_t> transform(Module module, const Options& options, const Context& context);

SpecConstants chosen_constants(const Options& options);
// The words without what the options strip. Also works on a module that cannot be read.
std::vector<uint32_t> stripped(std::span<const uint32_t> words, const Options& options);
// Strips and reads a module, with the options' constants, and marks what they preserve.
Module read_as_asked(std::span<const uint32_t> words, const Options& options, SpecConstants& constants);

// Writes a module that has been through the pipeline, and edits the words.
std::vector<uint32_t> write_as_asked(Module& module, const Options& options);

// What the options ask of the pipeline. It refers to them.
PipelineOptions pipeline_options(const Options& options, Rulebook& rules,
                                 std::vector<std::string>* warnings = nullptr);

}  // namespace satura
