#include "satura/optimizer.h"

#include <new>
#include <optional>

#include "api/pipeline.h"
#include "api/rule_options.h"
#include "ir/verify.h"
#include "spirv/grammar.h"
#include "spirv/reader.h"
#include "spirv/writer.h"
#include "support/error.h"

namespace satura {
namespace {

std::vector<uint32_t> transform(std::span<const uint32_t> words, const Options& options, Rulebook& rules) {
  Module module = read_spirv(words);
  try {
    run_pipeline(module, {.level = options.level, .rules = &rules, .exactness = options.exactness});
    return write_spirv(module, options.level == Level::none ? Unused::keep : Unused::drop);
  } catch (const InvalidInstruction& error) {
    // The reader has verified the input, so satura made this instruction.
    throw InternalError(error.what());
  }
}

// Lets std::bad_alloc through, since filling in a result needs memory too.
Result try_to_optimize(std::span<const uint32_t> words, const Options& options) {
  std::optional<ChosenRules> rules;
  try {
    rules.emplace(options);
    Result result{.status = Status::optimized, .words = transform(words, options, rules->rulebook())};
    result.warnings = rules->warnings();
    for (const auto& [rule, count] : rules->rulebook().counts())
      result.rule_counts.push_back({std::string(rule), count});
    return result;
  } catch (const Unsupported& error) {
    return {Status::unchanged, error.what(), {words.begin(), words.end()}};
  } catch (const InvalidInput& error) {
    return {rules ? Status::invalid_input : Status::invalid_options, error.what()};
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return {Status::internal_error, format("internal error: {}", error.what())};
  }
}

}  // namespace

Result optimize(std::span<const uint32_t> words, const Options& options) noexcept {
  try {
    return try_to_optimize(words, options);
  } catch (const std::bad_alloc&) {
    return {Status::out_of_memory, "out of memory"};  // Short enough for a string to hold in place.
  }
}

std::string version() { return format("{} (SPIR-V grammar {})", SATURA_VERSION, grammar::version()); }

}  // namespace satura
