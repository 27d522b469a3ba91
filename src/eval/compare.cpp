#include "eval/compare.h"

#include <algorithm>
#include <map>

#include "eval/interpreter.h"
#include "ir/spirv_names.h"
#include "support/format.h"

namespace satura {
namespace {

// Speculation and inlining add steps, and a loop that no longer ends adds far more.
constexpr uint64_t kStepAllowance = 16;
constexpr size_t kMostInputsShown = 24;

std::map<std::string, FunctionId> starting_points(const Module& module) {
  std::map<std::string, FunctionId> points;
  const auto add = [&](std::string name, FunctionId function) {
    while (!points.try_emplace(name, function).second) name += '\'';
  };
  for (const EntryPoint& entry : module.entry_points) add("entry point " + entry.name, entry.function);
  if (!points.empty()) return points;
  for (const FunctionId id : module.functions.keys()) {
    const Function& function = module.functions[id];
    if (function.is_removed || function.body.size() == function.parameters.size()) continue;
    const auto name = std::ranges::find(function.annotations, uint32_t{spv::OpName}, &Carried::opcode);
    add(name != function.annotations.end() ? "function " + decode_string(name->operands) : "a function", id);
  }
  return points;
}

std::string obstacle_in(const Trace& trace) {
  if (trace.ending == Ending::undefined_behaviour) return "has undefined behaviour: " + trace.cause;
  if (trace.ending == Ending::out_of_steps) return format("does not finish within {} steps", trace.steps);
  return {};
}

std::string mismatch(std::string_view place, const Cell& original, const Cell& changed) {
  if (refines(changed, original)) return {};
  return format("{} is {}, not {}", place, describe(changed), describe(original));
}

// A place that only one side writes keeps its old value on the other.
std::string difference_of(const Writes& original, const Writes& changed) {
  for (const auto& [place, write] : original) {
    const auto other = changed.find(place);
    std::string text =
        mismatch(place, write.after, other != changed.end() ? other->second.after : write.before);
    if (!text.empty()) return text;
  }
  for (const auto& [place, write] : changed) {
    if (original.contains(place)) continue;
    if (std::string text = mismatch(place, write.before, write.after); !text.empty()) return text;
  }
  return {};
}

std::string difference_of(const Event& original, const Event& changed) {
  if (original.what != changed.what) return format("{} happens instead", changed.what);
  if (original.operands.size() != changed.operands.size()) return "its operands have other types";
  for (size_t i = 0; i < original.operands.size(); ++i) {
    if (refines(changed.operands[i], original.operands[i])) continue;
    return mismatch(format("scalar {} of its operands", i), original.operands[i], changed.operands[i]);
  }
  return difference_of(original.writes, changed.writes);
}

// The last event of a finished run occurs nowhere else, so runs of different lengths differ in an event.
std::string difference_of(const Trace& original, const Trace& changed) {
  for (size_t i = 0; i < std::min(original.events.size(), changed.events.size()); ++i) {
    const std::string text = difference_of(original.events[i], changed.events[i]);
    if (!text.empty()) return format("at event {}, {}, {}", i + 1, original.events[i].what, text);
  }
  const std::string obstacle = obstacle_in(changed);
  return obstacle.empty() ? obstacle : "it " + obstacle;
}

void drop_unseen_writes(Trace& trace, const Trace& other) {
  const auto is_unseen = [&](const auto& write) {
    const std::string variable = write.first.substr(0, write.first.find('['));
    return variable.starts_with("Workgroup ") &&
           (!trace.workgroup_reads.contains(variable) || !other.workgroup_reads.contains(variable));
  };
  for (Event& event : trace.events) std::erase_if(event.writes, is_unseen);
}

std::string list_inputs(const Trace& trace) {
  std::string text;
  size_t count = 0;
  for (const auto& [place, cell] : trace.inputs_read) {
    if (++count > kMostInputsShown)
      return text + format("\n  and {} more", trace.inputs_read.size() - kMostInputsShown);
    text += format("\n  {} = {}", place, describe(cell));
  }
  return text;
}

}  // namespace

Comparison compare_modules(const Module& original, const Module& changed, const CompareOptions& options) {
  Comparison result;
  const std::map<std::string, FunctionId> counterparts = starting_points(changed);
  for (const auto& [name, function] : starting_points(original)) {
    const auto counterpart = counterparts.find(name);
    if (counterpart == counterparts.end()) return {.difference = name + " is missing"};

    for (uint64_t seed = options.first_seed; seed < options.first_seed + options.runs; ++seed) {
      ++result.runs;
      const Inputs inputs{.seed = seed};
      Trace before = interpret(original, function, inputs, options.most_steps);
      const std::string obstacle =
          before.took_open_path ? "takes a path that rounding decides" : obstacle_in(before);
      if (!obstacle.empty()) {
        result.last_obstacle = format("{} {}", name, obstacle);
        continue;
      }
      ++result.conclusive_runs;
      Trace after = interpret(changed, counterpart->second, inputs, options.most_steps * kStepAllowance);
      drop_unseen_writes(before, after);
      drop_unseen_writes(after, before);
      if (const std::string text = difference_of(before, after); !text.empty()) {
        result.difference = format("{}, seed {}: {}{}", name, seed, text, list_inputs(before));
        return result;
      }
    }
  }
  return result;
}

}  // namespace satura
