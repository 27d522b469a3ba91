#include "satura/optimizer.h"

#include <algorithm>

#include "api/conversions.h"
#include "api/guarded.h"
#include "api/rule_options.h"
#include "api/target_env.h"
#include "api/transform.h"
#include "convert/interfaces.h"
#include "spirv/grammar.h"
#include "spirv/reader.h"
#include "support/error.h"
#include "support/invalid_options.h"

namespace satura {
namespace {

#include "version.inc"

// What was asked for that changes a module's meaning, or what can consume it. Empty if the input would do.
std::string_view required_work(const Options& options, const SpecConstants& constants) {
  if (!constants.settings.empty() || constants.freezes_all)
    return "set or freeze the specialization constants";
  if (options.legalize_hlsl) return "legalize the module";
  if (options.out_of_ssa) return "leave SSA form";
  if (options.trim_capabilities) return "trim the capabilities";
  if (options.inline_all) return "inline every call";
  if (changes_meaning(options)) return "convert the module";
  return "";
}

// For a module that satura cannot represent.
Result pass_through(std::span<const uint32_t> words, const Options& options, std::string_view required,
                    const std::string& cause) {
  if (!required.empty()) fail<InvalidOptions>("cannot {}: {}", required, cause);
  try {
    return {Status::unchanged, cause, stripped(words, options)};
  } catch (const Unsupported& error) {
    fail<InvalidOptions>("cannot strip the module: {}", error.what());
  }
}

// `module`, if there is one, is what the words read as.
Result run(std::span<const uint32_t> words, const Options& options, SpecConstants& constants,
           const Module* module = nullptr) {
  ChosenRules rules = choose_rules(options);
  Result result{.status = Status::optimized};
  try {
    check_target_env(options.target_env, words);
    const Context context{constants, rules.rulebook(), result.warnings};
    result.words =
        module != nullptr ? transform(Module(*module), options, context) : transform(words, options, context);
  } catch (const Unsupported& error) {
    return pass_through(words, options, required_work(options, constants), error.what());
  }
  std::ranges::move(rules.warnings(), std::back_inserter(result.warnings));
  rules.report_counts(result);
  return result;
}

void warn_of_unused(const SpecConstants& constants, Result& result) {
  for (const auto& [id, setting] : constants.settings) {
    // Builds give one list of defaults to all their shaders.
    if (!setting.is_used && setting.freezes && result.status == Status::optimized)
      result.warnings.push_back(format("the module has no specialization constant {}", id));
  }
}

// `module` is as for `run`.
Result run_prepared(const Result& prepared, const Options& options, SpecConstants& constants,
                    const Module* module) {
  if (prepared.status == Status::unchanged && !constants.settings.empty())
    fail<InvalidOptions>("cannot set or freeze the specialization constants: {}", prepared.message);
  return prepared.status == Status::optimized ? run(prepared.words, options, constants, module) : prepared;
}

}  // namespace

Result optimize(std::span<const uint32_t> words, const Options& options) noexcept {
  return guarded([&] {
    SpecConstants constants = chosen_constants(options);
    Result result = run(words, options, constants);
    warn_of_unused(constants, result);
    return result;
  });
}

FoundInputs find_live_inputs(std::span<const uint32_t> words) noexcept {
  return guarded([&]() -> FoundInputs {
    try {
      ReadInputs read = find_read_inputs(read_spirv(words));
      return {Status::optimized, "", {std::move(read.locations), std::move(read.built_ins)}};
    } catch (const Unsupported& error) {
      fail<InvalidOptions>("cannot find the live inputs: {}", error.what());
    }
  });
}

struct PreparedModule::Code {
  Module module;
};

PreparedModule::PreparedModule(std::span<const uint32_t> words, const Options& options) noexcept {
  prepared_ = guarded([&] {
    options_ = without_conversions(options);
    // The search has been done, and what is left is mostly to delete.
    options_.level = std::min(options.level, Level::simplify);
    Result result = optimize(words, options);
    if (result.status != Status::optimized || options_.level != Level::simplify) return result;
    // Reading is nearly half of the work that is left, but only the reader can give a type its length.
    SpecConstants none;
    try {
      Module module = read_as_asked(result.words, options_, none);
      if (!has_specializable_type(module)) code_ = std::make_shared<Code>(Code{std::move(module)});
    } catch (const Unsupported& error) {
      // The output has grown past a limit of the reader.
      return Result{Status::unchanged, error.what(), std::move(result.words)};
    }
    return result;
  });
}

Result PreparedModule::specialize(std::span<const SpecializationEntry> entries,
                                  std::span<const std::byte> data) const noexcept {
  return guarded([&]() -> Result {
    if (!prepared_.ok()) return prepared_;
    SpecConstants constants;
    for (const SpecializationEntry& entry : entries) {
      if (entry.offset > data.size() || entry.size > data.size() - entry.offset)
        fail<InvalidOptions>("the value of specialization constant {} lies outside the data",
                             entry.constant_id);
      constants.settings[entry.constant_id] = {data.subspan(entry.offset, entry.size)};
    }
    return run_prepared(prepared_, options_, constants, code_ ? &code_->module : nullptr);
  });
}

Result PreparedModule::specialize(std::span<const ConstantValue> values) const noexcept {
  return guarded([&] {
    const Options given{.specialize = {values.begin(), values.end()}};
    SpecConstants constants = chosen_constants(given);
    Result result = run_prepared(prepared_, options_, constants, code_ ? &code_->module : nullptr);
    warn_of_unused(constants, result);
    return result;
  });
}

std::string version() { return format("{} (SPIR-V grammar {})", kVersion, grammar::version()); }

}  // namespace satura
