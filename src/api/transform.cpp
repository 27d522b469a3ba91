#include "api/transform.h"

#include <algorithm>
#include <functional>

#include "api/target_env.h"
#include "api/write.h"
#include "ir/spirv_names.h"
#include "ir/verify.h"
#include "passes/preserve.h"
#include "spirv/edit/canonical_ids.h"
#include "spirv/edit/strip.h"
#include "spirv/edit/trim_capabilities.h"
#include "spirv/reader.h"
#include "support/error.h"

namespace satura {
namespace {

// In words that the writer gave.
size_t count_instructions(std::span<const uint32_t> words, spv::Op opcode) {
  constexpr size_t kHeaderWords = 5;
  size_t count = 0;
  for (size_t i = kHeaderWords; i < words.size(); i += words[i] >> spv::WordCountShift)
    count += (words[i] & spv::OpCodeMask) == opcode ? 1 : 0;
  return count;
}

bool strips(const Options& options) { return options.strip_debug || options.strip_nonsemantic; }

// The lowest level that does all that the options ask.
Level level_for(const Options& options, const SpecConstants& constants) {
  if (options.legalize_hlsl || options.inline_all || options.unroll_marked || options.remove_unused_members)
    return std::max(options.level, Level::simplify);
  const bool rewrites = !constants.settings.empty() || constants.freezes_all || options.remove_unused ||
                        options.out_of_ssa || options.canonicalize_ids;
  return rewrites ? std::max(options.level, Level::none) : options.level;
}

Module read(std::span<const uint32_t> words, const Options& options, SpecConstants& constants) {
  constants.folds = level_for(options, constants) > Level::none || !constants.settings.empty() ||
                    constants.freezes_all || options.remove_unused;
  Module module = read_spirv(words, std::bind_front(&SpecConstants::declare, std::ref(constants)));
  preserve(module, {options.preserve_bindings, options.preserve_interface, options.preserve_spec_constants});
  return module;
}

std::vector<uint32_t> optimize_and_write(Module& module, const PipelineOptions& pipeline) {
  try {
    run_pipeline(module, pipeline);
    const bool drops = pipeline.level != Level::none || pipeline.removes_unused;
    return write_spirv(module, drops ? Unused::drop : Unused::keep);
  } catch (const InvalidInstruction& error) {
    // The reader has verified the input, so satura made this instruction.
    throw InternalError(error.what());
  }
}

std::vector<uint32_t> attempt(std::span<const uint32_t> words, const Options& options,
                              const PipelineOptions& pipeline, SpecConstants& constants) {
  SpecConstants own = constants;  // It remembers expressions of the module that it reads.
  Module module = read(words, options, own);
  constants.settings = std::move(own.settings);
  return optimize_and_write(module, pipeline);
}

std::vector<uint32_t> edited(std::vector<uint32_t> words, const Options& options) {
  if (options.out_of_ssa && count_instructions(words, spv::OpPhi) > 0)
    fail<InternalError>("an OpPhi is left after leaving SSA form");
  if (options.trim_capabilities) words = trim_capabilities(words);
  if (options.canonicalize_ids) canonicalize_ids(words);
  return words;
}

std::vector<uint32_t> rewrite(std::span<const uint32_t> words, const Options& options,
                              SpecConstants& constants, Rulebook& rules) {
  if (level_for(options, constants) == Level::copy) {
    try {
      read_spirv(words);
    } catch (const Unsupported&) {
      // A copy is what was asked for.
      if (options.trim_capabilities) throw;
    }
    return {words.begin(), words.end()};
  }
  PipelineOptions pipeline = pipeline_options(options, rules);
  std::vector<uint32_t> result = attempt(words, options, pipeline, constants);
  if (options.level != Level::size || pipeline.inlines_everything ||
      count_instructions(result, spv::OpFunction) < 2)
    return result;

  // No estimate sees all that folds once a function is inlined.
  pipeline.inlines_everything = true;
  std::vector<uint32_t> inlined = attempt(words, options, pipeline, constants);
  return inlined.size() < result.size() ? inlined : result;
}

// Stripping comes first, so that the passes do not carry what will go.
std::vector<uint32_t> strip_and_rewrite(std::span<const uint32_t> words, const Options& options,
                                        SpecConstants& constants, Rulebook& rules) {
  try {
    return rewrite(stripped(words, options), options, constants, rules);
  } catch (const InvalidInput&) {
    // For a message with the places and the names of the user's file.
    rewrite(words, options, constants, rules);
    throw;
  }
}

}  // namespace

SpecConstants chosen_constants(const Options& options) {
  SpecConstants constants;
  constants.freezes_all = options.freeze_spec_constants;
  for (const auto* list : {&options.default_values, &options.specialize}) {
    for (const ConstantValue& given : *list) {
      SpecConstants::Setting& setting = constants.settings[given.id];
      setting = {std::string_view(given.value), list == &options.specialize};
      if (!given.words.empty()) setting.value = std::span<const uint32_t>(given.words);
    }
  }
  return constants;
}

std::vector<uint32_t> stripped(std::span<const uint32_t> words, const Options& options) {
  if (!strips(options)) return {words.begin(), words.end()};
  return strip(words, {.debug = options.strip_debug, .non_semantic = options.strip_nonsemantic});
}

Module read_as_asked(std::span<const uint32_t> words, const Options& options, SpecConstants& constants) {
  check_target_env(options.target_env, words);
  return read(stripped(words, options), options, constants);
}

std::vector<uint32_t> write_as_asked(Module& module, const Options& options) {
  return edited(write_spirv(module, Unused::drop), options);
}

PipelineOptions pipeline_options(const Options& options, Rulebook& rules) {
  return {.level = std::max(level_for(options, {}), Level::none),
          .verify_each_pass = options.verify_each_pass,
          .rules = &rules,
          .exactness = options.exactness,
          .out_of_ssa = options.out_of_ssa,
          .legalizes = options.legalize_hlsl,
          .inlines_everything = options.inline_all,
          .drops_members = options.remove_unused_members,
          .unrolls_marked = options.unroll_marked,
          .removes_unused = options.remove_unused};
}

std::vector<uint32_t> transform(std::span<const uint32_t> words, const Options& options,
                                SpecConstants& constants, Rulebook& rules) {
  return edited(strips(options) ? strip_and_rewrite(words, options, constants, rules)
                                : rewrite(words, options, constants, rules),
                options);
}

std::vector<uint32_t> transform(Module module, const Options& options, SpecConstants& constants,
                                Rulebook& rules) {
  constants.freeze(module);
  return edited(optimize_and_write(module, pipeline_options(options, rules)), options);
}

}  // namespace satura
