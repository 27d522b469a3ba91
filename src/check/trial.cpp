#include "check/trial.h"

#include <algorithm>
#include <functional>

#include "check/noise.h"
#include "support/error.h"

namespace satura::check {
namespace {

// Speculation and inlining add steps, and a loop that no longer ends adds far more.
constexpr uint64_t kStepAllowance = 16;
// A difference must outlast this many. Each has an even chance to show that a tie can fall either way.
constexpr uint64_t kNoisyRuns = 24, kNoisyRunsOfChanged = 4;
constexpr uint32_t kMostPairings = 144;
constexpr const char* kOpenPath = "takes a path that rounding or a NaN decides";

using Traces = std::vector<Trace>;

std::string obstacle_in(const Traces& traces) {
  for (const Trace& trace : traces) {
    if (std::string obstacle = obstacle_in(trace); !obstacle.empty()) return obstacle;
  }
  return {};
}

bool took_open_path(const Traces& traces) { return std::ranges::any_of(traces, &Trace::took_open_path); }

bool widen(Traces& envelopes, const Traces& others) {
  for (size_t i = 0; i < others.size(); ++i) {
    if (!widen(envelopes[i], others[i])) return false;
  }
  return true;
}

}  // namespace

Traces Trials::run_original(const Inputs& inputs, RunOptions options) {
  if (options.relaxed != Relaxed::in_full) options.relaxed = Relaxed::open;
  Traces traces = interpret(original_.program, original_.start, inputs, drawn_, options);
  for (const Trace& trace : traces) steps_ += trace.steps;
  return traces;
}

Traces Trials::run_changed(const Inputs& inputs, RunOptions options) {
  options.pairing = 0;
  options.most_steps *= kStepAllowance;
  Traces traces = interpret(changed_.program, changed_.start, inputs, drawn_, options);
  for (const Trace& trace : traces) steps_ += trace.steps;
  return traces;
}

template <class Compare>
std::string Trials::first_difference(const Traces& original, const Traces& changed, Compare compare) {
  const bool was_stopped = !obstacle_in(changed).empty();
  for (size_t i = 0; i < original.size(); ++i) {
    if (was_stopped && changed[i].ending == Ending::finished) continue;
    const std::string text = compare(original[i], changed[i]);
    if (text.empty()) continue;
    return format("{}: {}{}", original.size() > 1 ? format(", invocation {}", i) : "", text,
                  list_inputs(original[i], changed[i], drawn_[0]));
  }
  return {};
}

std::string Trials::difference_of(const Traces& original, const Traces& changed, Tolerance tolerance) {
  return first_difference(original, changed, [&](const Trace& before, const Trace& after) {
    return check::difference_of(before, after, tolerance);
  });
}

Finding Trials::run_paired(const Inputs& inputs, const RunOptions& options) {
  drawn_.clear();
  Finding finding{.original = run_original(inputs, options)};
  const Traces& before = finding.original;
  const bool is_open = took_open_path(before);
  const bool estimates = estimates_rounding_ && options.relaxed == Relaxed::in_full;
  finding.obstacle = is_open && !estimates ? kOpenPath : obstacle_in(before);
  if (!finding.obstacle.empty()) return finding;

  const Traces& after = finding.changed = run_changed(inputs, options);
  if (!is_open) finding.difference = difference_of(before, after, refines);
  if (!is_open && finding.difference.empty() && changed_.program.placement() == Placement::as_written) {
    finding.difference = first_difference(before, after, [&](const Trace&, const Trace& changed) {
      return access_out_of_bounds(before, changed);
    });
  }
  const auto is_far = [](const Trace& original, const Trace& changed) {
    return !check::difference_of(original, changed, is_near).empty();
  };
  if (finding.difference.empty() && estimates && !std::ranges::equal(before, after, std::not_fn(is_far)))
    weigh_against_noise(inputs, options, finding);
  return finding;
}

// The two disagree, though not beyond the worst case. Each side is shaken where it differs from the other.
void Trials::weigh_against_noise(Inputs inputs, const RunOptions& options, Finding& finding) {
  inputs.tape = nullptr;
  Noise original_noise, changed_noise;
  RunOptions for_original = options, for_changed = options;
  for_original.noise = &original_noise;
  for_changed.noise = &changed_noise;
  run_changed(inputs, for_original);
  run_original(inputs, for_changed);
  Traces before, after;
  for (uint64_t seed = 0; seed <= kNoisyRuns; ++seed) {
    original_noise.start_run(seed);
    const Traces noisy = run_original(inputs, for_original);
    if (seed == 0) before = noisy;
    if (took_open_path(noisy) || !obstacle_in(noisy).empty() || !widen(before, noisy)) {
      finding.difference.clear();
      finding.obstacle = kOpenPath;
      return;
    }
    if (seed <= kNoisyRunsOfChanged) {
      changed_noise.start_run(seed);
      const Traces other = run_changed(inputs, for_changed);
      if (seed == 0) after = other;
      widen(after, other);
    }
    finding.difference = difference_of(before, after, overlaps);
    if (finding.difference.empty()) break;
  }
  if (finding.difference.empty() && std::ranges::all_of(before, is_blurred))
    finding.obstacle = "gives only values that rounding or a NaN decides";
}

// An optimizer may reorder nameless variables, so a difference must show however they are paired.
Finding Trials::try_pairings(const Inputs& inputs, RunOptions options) {
  try {
    Finding first = run_paired(inputs, options);
    const uint64_t pairings = first.difference.empty() ? 1 : original_.program.variables().pairings();
    for (options.pairing = 1; options.pairing < pairings; ++options.pairing) {
      if (options.pairing == kMostPairings) {
        has_too_many_pairings_ = true;
        return {.obstacle = "differs, unless its workgroup variables were reordered"};
      }
      if (Finding other = run_paired(inputs, options); other.difference.empty()) return other;
    }
    return first;
  } catch (const Unsupported& error) {
    // With other specialization constants it may fit.
    steps_ += options.most_steps / kStepAllowance;
    return {.obstacle = format("is too large: {}", error.what())};
  }
}

Finding Trials::run(const Inputs& inputs, uint64_t most_steps) {
  return try_pairings(inputs, {.most_steps = most_steps, .invocations = invocations_});
}

std::string Trials::run_relaxed(const Inputs& inputs, uint64_t most_steps) {
  return try_pairings(inputs,
                      {.most_steps = most_steps, .invocations = invocations_, .relaxed = Relaxed::cut})
      .difference;
}

}  // namespace satura::check
