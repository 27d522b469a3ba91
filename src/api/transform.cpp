#include "api/transform.h"

#include <algorithm>
#include <functional>

#include "api/conversions.h"
#include "api/target_env.h"
#include "api/write.h"
#include "ir/spirv_names.h"
#include "ir/verify.h"
#include "passes/preserve.h"
#include "spirv/edit/canonical_ids.h"
#include "spirv/edit/forward_references.h"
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
  if (options.legalize_hlsl || options.inline_all || options.unroll_marked || options.remove_unused_members ||
      needs_simplifying(options))
    return std::max(options.level, Level::simplify);
  const bool rewrites = !constants.settings.empty() || constants.freezes_all || options.remove_unused ||
                        options.out_of_ssa || options.canonicalize_ids || needs_rewriting(options);
  return rewrites ? std::max(options.level, Level::none) : options.level;
}

Module read(std::span<const uint32_t> words, const Options& options, SpecConstants& constants) {
  constants.folds = level_for(options, constants) > Level::none || !constants.settings.empty() ||
                    constants.freezes_all || options.remove_unused;
  constants.keeps_repeats = options.preserve_spec_constants;
  Module module = read_spirv(words, std::bind_front(&SpecConstants::declare, std::ref(constants)),
                             strictness_for(options));
  mend_as_read(module, options);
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
  if (asks_for(options, Conversion::fix_forward_references)) words = fix_forward_references(words);
  if (options.trim_capabilities) words = trim_capabilities(words);
  if (options.canonicalize_ids) canonicalize_ids(words);
  return words;
}

std::vector<uint32_t> rewrite(std::span<const uint32_t> words, const Options& options,
                              const Context& context) {
  if (level_for(options, context.constants) == Level::copy) {
    try {
      read_spirv(words, {}, strictness_for(options));
    } catch (const Unsupported&) {
      // A copy is what was asked for.
      if (options.trim_capabilities || changes_meaning(options)) throw;
    }
    return {words.begin(), words.end()};
  }
  PipelineOptions pipeline = pipeline_options(options, context.rules, &context.warnings);
  std::vector<uint32_t> result = attempt(words, options, pipeline, context.constants);
  if (options.level != Level::size || options.inline_all || count_instructions(result, spv::OpFunction) < 2)
    return result;

  // No estimate sees all that folds once a function is inlined.
  pipeline.inlining = Inlining::nearly_always;
  pipeline.warnings = nullptr;
  std::vector<uint32_t> inlined = attempt(words, options, pipeline, context.constants);
  return inlined.size() < result.size() ? inlined : result;
}

// Stripping comes first, so that the passes do not carry what will go.
std::vector<uint32_t> strip_and_rewrite(std::span<const uint32_t> words, const Options& options,
                                        const Context& context) {
  try {
    return rewrite(stripped(words, options), options, context);
  } catch (const InvalidInput&) {
    // For a message with the places and the names of the user's file.
    rewrite(words, options, context);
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

PipelineOptions pipeline_options(const Options& options, Rulebook& rules,
                                 std::vector<std::string>* warnings) {
  return {.level = std::max(level_for(options, {}), Level::none),
          .verify_each_pass = options.verify_each_pass,
          .rules = &rules,
          .exactness = options.exactness,
          .out_of_ssa = options.out_of_ssa,
          .legalizes = options.legalize_hlsl,
          .inlining = options.inline_all ? std::optional(Inlining::always) : std::nullopt,
          .drops_members = options.remove_unused_members,
          .unrolls_marked = options.unroll_marked,
          .removes_unused = options.remove_unused,
          .is_recipe = options.level < Level::simplify,
          .conversions = options.legalize_hlsl || needs_rewriting(options) ? &options : nullptr,
          .warnings = warnings};
}

std::vector<uint32_t> transform(std::span<const uint32_t> words, const Options& options,
                                const Context& context) {
  return edited(
      strips(options) ? strip_and_rewrite(words, options, context) : rewrite(words, options, context),
      options);
}

std::vector<uint32_t> transform(Module module, const Options& options, const Context& context) {
  context.constants.freeze(module);
  return edited(optimize_and_write(module, pipeline_options(options, context.rules, &context.warnings)),
                options);
}

}  // namespace satura
