#include "check/compare.h"

#include <algorithm>
#include <map>

#include "check/difference.h"
#include "check/interpreter.h"
#include "check/noise.h"
#include "check/tangle.h"
#include "ir/call_graph.h"
#include "ir/spirv_names.h"
#include "support/format.h"

namespace satura {
namespace {

// Speculation and inlining add steps, and a loop that no longer ends adds far more.
constexpr uint64_t kStepAllowance = 16;
// A difference must outlast this many. Each has an even chance to show that a tie can fall either way.
constexpr uint64_t kNoisyRuns = 24, kNoisyRunsOfChanged = 4;
// How far past its budget it may go to reach this many conclusive runs.
constexpr uint64_t kPatience = 4, kFewRuns = 24;
constexpr uint32_t kMostPairings = 144;
constexpr std::string_view kOpenPath = "takes a path that rounding or a NaN decides";

using Traces = std::vector<Trace>;

std::map<std::string, FunctionId> starting_points(const Module& module) {
  std::map<std::string, FunctionId> points;
  const auto add = [&](std::string name, FunctionId function) {
    while (!points.try_emplace(name, function).second) name += '\'';
  };
  for (const EntryPoint& entry : module.entry_points) add("entry point " + entry.name, entry.function);
  if (!points.empty()) return points;
  for (const FunctionId id : module.functions.keys()) {
    const Function& function = module.functions[id];
    if (function.is_removed || !function.has_body()) continue;
    const auto name = std::ranges::find(function.annotations, uint32_t{spv::OpName}, &Carried::opcode);
    add(name != function.annotations.end() ? "function " + decode_string(name->operands) : "a function", id);
  }
  return points;
}

bool names_its_variables(const Module& module) {
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    if (info.kind == GlobalKind::variable &&
        std::ranges::count(info.annotations, uint32_t{spv::OpName}, &Carried::opcode) != 0)
      return true;
  }
  return false;
}

std::string obstacle_in(const Traces& traces) {
  for (const Trace& trace : traces) {
    if (std::string obstacle = obstacle_in(trace); !obstacle.empty()) return obstacle;
  }
  return {};
}

bool took_open_path(const Traces& traces) { return std::ranges::any_of(traces, &Trace::took_open_path); }

std::string difference_of(const Traces& original, const Traces& changed, Tolerance tolerance) {
  const bool was_stopped = !obstacle_in(changed).empty();
  for (size_t i = 0; i < original.size(); ++i) {
    if (was_stopped && changed[i].ending == Ending::finished) continue;
    const std::string text = difference_of(original[i], changed[i], tolerance);
    if (text.empty()) continue;
    return format("{}: {}{}", original.size() > 1 ? format(", invocation {}", i) : "", text,
                  list_inputs(original[i]));
  }
  return {};
}

bool widen(Traces& envelopes, const Traces& others) {
  for (size_t i = 0; i < others.size(); ++i) {
    if (!widen(envelopes[i], others[i])) return false;
  }
  return true;
}

// At most one is not empty.
struct Finding {
  std::string difference, obstacle;
};

class Comparer {
 public:
  Comparer(const Module& original, const Module& changed, const CompareOptions& options)
      : original_(original),
        changed_(changed),
        options_(options),
        invocations_(needs_neighbours(original) || needs_neighbours(changed) ? kInvocationsTogether : 1),
        trusts_names_(names_its_variables(original) && names_its_variables(changed)) {}

  Comparison run() {
    const std::map<std::string, FunctionId> counterparts = starting_points(changed_);
    for (const auto& [name, function] : starting_points(original_)) {
      const auto counterpart = counterparts.find(name);
      if (counterpart == counterparts.end()) return {.difference = name + " is missing"};
      from_ = function;
      to_ = counterpart->second;
      compare_from(name);
      if (!result_.difference.empty()) break;
    }
    measure_coverage();
    return result_;
  }

 private:
  void compare_from(const std::string& name) {
    steps_ = 0;
    uint64_t conclusive_runs = 0;
    std::string last_obstacle;
    for (uint64_t seed = options_.first_seed; seed < options_.first_seed + options_.runs; ++seed) {
      if (steps_ / (conclusive_runs < kFewRuns ? kPatience : 1) > options_.step_budget) break;
      ++result_.runs;
      const Finding finding = try_pairings(
          {.seed = seed, .style = style_in_turn(seed), .knows_offsets = true, .trusts_names = trusts_names_});
      if (!finding.obstacle.empty()) {
        result_.last_obstacle = last_obstacle = format("{} {}", name, finding.obstacle);
        continue;
      }
      ++conclusive_runs;
      ++result_.conclusive_runs;
      if (finding.difference.empty()) continue;
      result_.difference = format("{}, seed {}{}", name, seed, finding.difference);
      return;
    }
    if (conclusive_runs == 0)
      result_.unsettled.push_back("no input gave a run that can be compared; on the last, " + last_obstacle);
  }

  Traces run(const Module& module, FunctionId function, const Inputs& inputs, uint64_t most_steps) {
    Traces traces = interpret_together(module, function, inputs, most_steps, invocations_);
    for (const Trace& trace : traces) steps_ += trace.steps + module.globals.size();
    return traces;
  }
  Traces run_original(const Inputs& inputs) { return run(original_, from_, inputs, options_.most_steps); }
  Traces run_changed(Inputs inputs) {
    inputs.pairing = 0;
    return run(changed_, to_, inputs, options_.most_steps * kStepAllowance);
  }

  // An optimizer may reorder nameless variables, so a difference must show however they are paired.
  Finding try_pairings(Inputs inputs) {
    Finding first = try_inputs(inputs);
    for (inputs.pairing = 1; !first.difference.empty() && inputs.pairing < pairings_; ++inputs.pairing) {
      if (inputs.pairing == kMostPairings) {
        result_.unsettled.emplace_back("there are too many nameless workgroup variables of one type to pair");
        return {.obstacle = "differs, unless its workgroup variables were reordered"};
      }
      if (Finding other = try_inputs(inputs); other.difference.empty()) return other;
    }
    return first;
  }

  Finding try_inputs(const Inputs& inputs) {
    const Traces before = run_original(inputs);
    pairings_ = before.front().pairings;
    const bool is_open = took_open_path(before);
    if (is_open && !options_.estimates_rounding) return {.obstacle = std::string(kOpenPath)};
    Finding finding{.obstacle = obstacle_in(before)};
    if (!finding.obstacle.empty()) return finding;

    const Traces after = run_changed(inputs);
    if (!is_open) finding.difference = difference_of(before, after, refines);
    if (finding.difference.empty() && options_.estimates_rounding &&
        !difference_of(before, after, is_near).empty())
      finding = weigh_against_noise(inputs);
    if (finding.obstacle.empty()) note_reached(before);
    return finding;
  }

  // The two disagree, though not beyond the worst case. Each side is shaken where it differs from the other.
  Finding weigh_against_noise(const Inputs& inputs) {
    Noise original_noise, changed_noise;
    Inputs for_original = inputs, for_changed = inputs;
    for_original.noise = &original_noise;
    for_changed.noise = &changed_noise;
    run_changed(for_original);
    run_original(for_changed);
    Traces before, after;
    std::string difference;
    for (uint64_t seed = 0; seed <= kNoisyRuns; ++seed) {
      original_noise.start_run(seed);
      const Traces noisy = run_original(for_original);
      if (seed == 0) before = noisy;
      if (took_open_path(noisy) || !obstacle_in(noisy).empty() || !widen(before, noisy))
        return {.obstacle = std::string(kOpenPath)};
      if (seed <= kNoisyRunsOfChanged) {
        changed_noise.start_run(seed);
        const Traces other = run_changed(for_changed);
        if (seed == 0) after = other;
        widen(after, other);
      }
      difference = difference_of(before, after, overlaps);
      if (difference.empty()) break;
    }
    if (difference.empty() && std::ranges::all_of(before, is_blurred))
      return {.obstacle = "gives only values that rounding or a NaN decides"};
    return {.difference = difference};
  }

  void note_reached(const Traces& traces) {
    for (const Trace& trace : traces) {
      for (const auto& [function, reached] : trace.reached) {
        std::vector<bool>& all = reached_[function];
        all.resize(reached.size());
        for (size_t i = 0; i < reached.size(); ++i) all[i] = all[i] || reached[i];
      }
    }
  }

  // A floating value counts with the pinned instruction that follows it.
  void measure_coverage() {
    for (const FunctionId id : callees_first(original_)) {
      const Body& body = original_.functions[id].body;
      std::vector<bool>& reached = reached_[id];
      reached.resize(body.size());
      uint32_t waiting = 0;
      for (const Value value : body.values()) {
        const Op op = body[value].op;
        waiting += is_arithmetic(op) || (op > Op::param && op <= Op::carried) ? 1 : 0;
        if (!body[value].is_pinned()) continue;
        result_.instructions += waiting;
        result_.instructions_reached += reached[value.index] ? waiting : 0;
        waiting = 0;
      }
    }
  }

  const Module& original_;
  const Module& changed_;
  const CompareOptions& options_;
  uint32_t invocations_;
  bool trusts_names_;
  FunctionId from_, to_;
  uint64_t steps_ = 0, pairings_ = 1;
  std::map<FunctionId, std::vector<bool>> reached_;
  Comparison result_;
};

}  // namespace

Comparison compare_modules(const Module& original, const Module& changed, const CompareOptions& options) {
  return Comparer(original, changed, options).run();
}

}  // namespace satura
