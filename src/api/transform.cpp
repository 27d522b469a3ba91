#include "api/transform.h"

#include <algorithm>
#include <functional>

#include "ir/spirv_names.h"
#include "ir/verify.h"
#include "spirv/reader.h"
#include "spirv/writer.h"
#include "support/error.h"

namespace satura {
namespace {

struct Size {
  size_t functions = 0, instructions = 0;
};

Size measure(std::span<const uint32_t> words) {
  constexpr size_t kHeaderWords = 5;
  Size size;
  for (size_t i = kHeaderWords; i < words.size(); i += words[i] >> spv::WordCountShift) {
    size.functions += (words[i] & spv::OpCodeMask) == spv::OpFunction ? 1 : 0;
  }
  return size;
}

std::vector<uint32_t> attempt(std::span<const uint32_t> words, const PipelineOptions& options,
                              SpecConstants constants, SpecConstants* used) {
  Module module = read_spirv(words, std::bind_front(&SpecConstants::declare, std::ref(constants)));
  if (used != nullptr) used->settings = std::move(constants.settings);
  try {
    run_pipeline(module, options);
    return write_spirv(module, options.level == Level::none ? Unused::keep : Unused::drop);
  } catch (const InvalidInstruction& error) {
    // The reader has verified the input, so satura made this instruction.
    throw InternalError(error.what());
  }
}

}  // namespace

PipelineOptions pipeline_options(const Options& options, Rulebook& rules) {
  return {.level = options.legalize_hlsl ? std::max(options.level, Level::simplify) : options.level,
          .rules = &rules,
          .exactness = options.exactness,
          .out_of_ssa = options.out_of_ssa,
          .legalizes = options.legalize_hlsl,
          .drops_members = true};
}

std::vector<uint32_t> transform(std::span<const uint32_t> words, const Options& options,
                                SpecConstants& constants, Rulebook& rules) {
  constants.folds = options.level != Level::none || !constants.settings.empty();
  PipelineOptions pipeline = pipeline_options(options, rules);
  std::vector<uint32_t> result = attempt(words, pipeline, constants, &constants);
  if (options.level != Level::size || measure(result).functions < 2) return result;

  // No estimate sees all that folds once a function is inlined.
  pipeline.inlines_everything = true;
  std::vector<uint32_t> inlined = attempt(words, pipeline, constants, nullptr);
  return inlined.size() < result.size() ? inlined : result;
}

}  // namespace satura
