#include "check/accuracy.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "check/aim.h"
#include "check/difference.h"
#include "ir/spirv_names.h"
#include "support/error.h"
#include "support/format.h"

namespace satura::check {
namespace {

// A result is damaged if it is over 1% off, and ten times further than the original ever is. So an original
// within 0.1% always counts as accurate. One of 16 bits, whose ulp is that large, may be up to 0.5% off.
constexpr double kFarOff = 0.01, kMargin = 10, kAccurate = 0.005;
// The first few settle most cases. The others keep an original from being accurate by luck.
constexpr uint32_t kFewNeighbours = 4, kNeighbours = 48;
constexpr uint32_t kMostSuspects = 32, kMostPairings = 144, kMostFlips = 24, kMostUnknownsShown = 16;
// Speculation and inlining add steps.
constexpr uint64_t kStepAllowance = 16;

double value_of(const Cell& cell) { return decode_float(cell.bits, cell.width); }

// A result: an operand of an event, a scalar that it makes visible, or the effects as a whole.
struct Place {
  enum Kind : uint8_t { effects, operand, memory };

  Cell in(const Run& run) const {
    if (kind == effects) return Cell{.sort = Sort::integer}.with_bits(run.effects);
    const Event& own = run.trace.events[event];
    return kind == operand ? own.operands[index] : own.writes.after.overlay(index, before);
  }

  // How far a cell lies from `wanted`, which is `other` or its value at 64 bits.
  double error(const Cell& cell, const Cell& other, double wanted) const {
    if (cell.certainty == Certainty::undefined) return HUGE_VAL;
    if (other.sort != Sort::floating) return cell.bits == other.bits ? 0 : HUGE_VAL;
    const double got = value_of(cell);
    if (got == wanted || (std::isnan(got) && std::isnan(wanted))) return 0;
    if (!std::isfinite(got) || !std::isfinite(wanted)) return HUGE_VAL;
    const double least = is_colour ? 1 : FloatFormat{.bits = other.width}.smallest_normal();
    return std::abs(got - wanted) / std::max(std::abs(wanted), least);
  }
  double error(const Cell& cell, const Cell& other) const {
    return error(cell, other, other.sort == Sort::floating ? value_of(other) : 0);
  }
  double error(const Cell& cell, const Run& reference) const {
    const Cell other = in(reference);
    return error(cell, other, other.sort == Sort::floating ? reference.device.wide_value(other) : 0);
  }

  Kind kind = effects;
  size_t event = 0;
  uint64_t index = 0;  // Or the address.
  Cell before;         // What memory holds there if a run does not write it.
  bool is_colour = false;
};

bool is_finite(const Cell& cell) { return cell.sort != Sort::floating || std::isfinite(value_of(cell)); }

bool is_conclusive(const Run& run) {
  return run.trace.ending == Ending::finished && !run.trace.took_open_path;
}

Run run_on(const Program& program, const Start& start, Inputs inputs, Run run, const RunOptions& options) {
  inputs.device = &run.device;
  try {
    run.trace = std::move(interpret(program, start, inputs, run.drawn, options).front());
  } catch (const Unsupported&) {
    run.trace = {.program = &program, .ending = Ending::out_of_steps, .steps = options.most_steps};
  }
  run.effects = static_cast<uint64_t>(run.trace.ending);
  for (const Event& event : run.trace.events)
    run.effects = scramble(scramble(run.effects, event.what), event.address + event.operands.size());
  return run;
}

Quirks at_full_precision(Quirks quirks) {
  quirks.halves_relaxed = false;
  return quirks;
}

// Ordered comparisons whose sides lie within four ulps or their own rounding error, or which the neighbours
// of the input move past a tie. Sides that do not move are no matter of rounding, and a rounding or a hash
// must not move at all.
std::vector<Tie> find_ties(const FloatTape& tape, uint32_t most_bits) {
  std::vector<Term> comparisons;
  for (Term term = 1; term < tape.steps.size(); ++term) {
    if (tape.steps[term].op == Op::flt || tape.steps[term].op == Op::fle) comparisons.push_back(term);
  }
  std::vector<Term> cone = tape.cone(comparisons);
  std::erase_if(cone, [&](Term term) { return tape.steps[term].is_settled; });
  std::vector<Tie> ties;
  std::vector<double> values = tape.values();
  for (uint32_t round = 0; round < 2 * kFewNeighbours && !cone.empty(); ++round) {
    for (const auto& [key, term] : tape.inputs)
      values[term] = neighbour_of(tape.steps[term], most_bits, scramble(key, round));
    tape.replay(cone, values);
    for (const Term term : comparisons) {
      const FloatStep& step = tape.steps[term];
      const Tie tie{
          .op = step.op, .left = tape.steps[step.left].value, .right = tape.steps[step.right].value};
      const double gap = tie.left - tie.right, moved = values[step.left] - values[step.right] - gap;
      const double reach =
          std::max(std::abs(moved), std::ldexp(std::abs(tie.left), 2 - step.format.fraction_bits()));
      const bool moves = values[step.left] != tie.left || values[step.right] != tie.right;
      const bool is_noise = std::abs(gap) < 4 * std::abs(step.wide - gap);
      if (std::isfinite(gap) && (is_noise || (moves && std::abs(gap) <= reach)) &&
          std::ranges::count(ties, tie) == 0)
        ties.push_back(tie);
    }
  }
  return ties;
}

// What the roundings and the tests for equality gave that a result may follow from.
std::set<uint64_t> roundings_before(const Run& run, const Place& place) {
  const FloatTape& tape = run.device.tape();
  std::set<uint64_t> results;
  for (const Term term : tape.sources(run.device.term_of(place.in(run)))) {
    const FloatStep& step = tape.steps[term];
    if (step.op == Op::feq) results.insert(step.value == 0 ? 1 : 2);
    if (step.is_settled || is_rounding(step.op)) results.insert(encode_float(std::abs(step.value), 64));
  }
  return results;
}

std::string describe_value(const Cell& cell) {
  if (cell.sort != Sort::floating || cell.certainty == Certainty::undefined) return satura::describe(cell);
  return format("{:.9g}", value_of(cell));
}

}  // namespace

// A result on which the two disagree.
struct Examiner::Suspect {
  bool is_damaged() const { return worst <= kAccurate && error > std::max(kFarOff, kMargin * worst); }
  bool has_lost_guard() const { return was_finite && !is_finite(changed); }

  Place place;
  Cell changed;
  const Contender* contender = nullptr;
  double error = 0;        // Of the changed module.
  double worst = 0;        // Of the original, on the neighbours so far.
  bool was_finite = true;  // On all of those.
  Harm harm = Harm::damage;
};

struct Examiner::Case {
  uint32_t most_bits() const { return quirks.halves_relaxed ? 16 : 64; }

  const Inputs& inputs;
  Quirks quirks;
  bool counts_jumps = true;
  const Run &original, &reference;
  std::vector<Suspect> suspects;
};

Examiner::Examiner(const std::string& name, const Program& original, const Start& start,
                   std::vector<Contender> contenders, uint64_t most_steps)
    : name_(name),
      original_(original),
      start_(start),
      contenders_(std::move(contenders)),
      most_steps_(most_steps),
      has_relaxed_values_(std::ranges::any_of(contenders_, [](const Contender& contender) {
        return check::has_relaxed_values(contender.program.module());
      })) {}

bool Examiner::has_work(uint64_t step_budget) const {
  return first_steps_ <= step_budget && all_steps_ / 2 <= step_budget &&
         std::ranges::any_of(contenders_,
                             [](const Contender& one) { return one.report[Harm::damage].runs == 0; });
}

Run Examiner::run_original(const Inputs& inputs, Device device, uint32_t pairing) {
  Run run = run_on(original_, start_, inputs, {.device = std::move(device)},
                   {.most_steps = most_steps_, .pairing = pairing});
  all_steps_ += run.trace.steps;
  return run;
}

Run Examiner::run_changed(const Contender& contender, const Inputs& inputs, Device device,
                          DrawnMemory drawn) const {
  return run_on(contender.program, contender.start, inputs,
                {.device = std::move(device), .drawn = std::move(drawn)},
                {.most_steps = most_steps_ * kStepAllowance});
}

std::vector<Examiner::Suspect> Examiner::find_suspects(const Run& original, const Run& changed) const {
  if (original.effects != changed.effects) return {{.changed = Place().in(changed)}};
  std::vector<Suspect> suspects;
  const auto weigh = [&](const Place& place, const Cell& before, const Cell& after) {
    if (before.certainty == Certainty::known && is_finite(before) && suspects.size() < kMostSuspects &&
        place.error(after, before) > kFarOff - kAccurate)
      suspects.push_back({.place = place, .changed = after});
  };
  const bool is_fragment = start_.entry != nullptr && start_.entry->model == spv::ExecutionModelFragment;
  for (size_t event = 0; event < original.trace.events.size(); ++event) {
    const std::vector<Cell>& operands = original.trace.events[event].operands;
    const bool is_colour = original.trace.events[event].writes_colour;
    for (size_t i = 0; i < operands.size(); ++i)
      weigh({.kind = Place::operand, .event = event, .index = i, .is_colour = is_colour}, operands[i],
            changed.trace.events[event].operands[i]);
    for (const Written& written : written_by_either(original.trace, changed.trace, event)) {
      const Object* object = original.trace.objects.find(written.address);
      weigh({.kind = Place::memory,
             .event = event,
             .index = written.address,
             .before = written.before,
             .is_colour = is_fragment && object != nullptr && object->is_located_output},
            written.original, written.changed);
    }
  }
  return suspects;
}

// An optimizer may reorder nameless workgroup variables.
bool Examiner::agrees_in_another_pairing(const Inputs& inputs, Quirks quirks, const Contender& contender) {
  const uint64_t pairings = original_.variables().pairings();
  if (pairings > kMostPairings) return true;
  for (uint32_t pairing = 1; pairing < pairings; ++pairing) {
    const Run original = run_original(inputs, Device(quirks, Device::plain), pairing);
    const Run changed = run_changed(contender, inputs, Device(quirks, Device::plain), original.drawn);
    if (find_suspects(original, changed).empty()) return true;
  }
  return false;
}

// Drops the suspects on which the original is not accurate either. Neighbour 0 is the input itself.
void Examiner::measure_original(Case& trial, Quirks quirks, uint32_t first, uint32_t last) {
  const FloatTape& tape = trial.reference.device.tape();
  Inputs inputs = trial.inputs;
  for (uint32_t number = first; number <= last && !trial.suspects.empty(); ++number) {
    for (const auto& [key, term] : number == 0 ? std::span<const FloatTape::Input>() : tape.inputs) {
      const FloatStep& input = tape.steps[term];
      // Every other time, only about half of the inputs move.
      const uint64_t random = scramble(key, number);
      const bool stays = number % 2 == 0 && random % 2 == 0;
      inputs.overrides[key] = encode_float(
          stays ? input.value : neighbour_of(input, trial.most_bits(), random), input.format.bits);
    }
    const Run reference = run_original(inputs, Device(at_full_precision(quirks), Device::reference));
    const Run original = run_original(inputs, Device(quirks, Device::plain));
    std::erase_if(trial.suspects, [&](Suspect& suspect) {
      if (original.effects != reference.effects || original.trace.ending != Ending::finished) return true;
      if (original.effects != trial.original.effects) return false;
      const Cell cell = suspect.place.in(original);
      if (cell.certainty != Certainty::known) return false;
      if (!trial.counts_jumps && is_finite(cell) && suspect.place.error(suspect.changed, cell) <= kFarOff)
        return true;
      const double error = suspect.place.error(cell, reference);
      suspect.worst = std::max(suspect.worst, error);
      suspect.was_finite &= is_finite(cell) && (number != 0 || error <= kAccurate);
      return !suspect.is_damaged() && !suspect.has_lost_guard();
    });
  }
}

// Whether a rounding on the way gives another value now, or the changed module is accurate too, given what
// its own roundings and tests for equality make of it.
bool Examiner::rounds_otherwise(const Case& trial, const Suspect& suspect) const {
  const Place& place = suspect.place;
  const std::set<uint64_t> before = roundings_before(trial.reference, place);
  if (before.empty()) return false;
  const Run own = run_changed(*suspect.contender, trial.inputs,
                              Device(at_full_precision(trial.quirks), Device::reference));
  if (place.kind != Place::effects && own.effects != trial.original.effects) return false;
  return !std::ranges::includes(before, roundings_before(own, place)) ||
         (is_finite(suspect.changed) && place.error(suspect.changed, own) <= kFarOff);
}

bool Examiner::is_tie(const Case& trial, const Suspect& suspect) {
  const std::vector<Tie> ties = find_ties(
      run_original(trial.inputs, Device(trial.quirks, Device::reference)).device.tape(), trial.most_bits());
  // Each subset of a few ties. Of more: all, each alone, and random subsets.
  const bool are_few = ties.size() <= 4;
  for (uint32_t round = 1; round < (are_few ? 1U << ties.size() : kMostFlips); ++round) {
    std::vector<Tie> flipped;
    for (size_t i = 0; i < ties.size(); ++i) {
      const bool is_in_many =
          round == 1 || (round - 2 < ties.size() ? i == round - 2 : scramble(round, i) % 2 == 0);
      if (are_few ? (round >> i & 1) != 0 : is_in_many) flipped.push_back(ties[i]);
    }
    const Run other = run_original(trial.inputs, Device(trial.quirks, Device::plain, flipped));
    const bool has_place = suspect.place.kind == Place::effects || other.effects == trial.original.effects;
    if (has_place && suspect.place.error(suspect.changed, suspect.place.in(other)) <= kFarOff) return true;
  }
  return false;
}

Harm Examiner::classify(const Case& trial, const Suspect& suspect) {
  const Place& place = suspect.place;
  const Device& reference = trial.reference.device;
  if (reference.tape().breaks_assumption(
          reference.tape().sources(reference.term_of(place.in(trial.reference))))) {
    const Run changed =
        run_changed(*suspect.contender, trial.inputs, Device(trial.quirks, Device::recording));
    const bool has_place = place.kind == Place::effects || changed.effects == trial.original.effects;
    const FloatTape& tape = changed.device.tape();
    if (has_place && tape.has_product_out_of_range(tape.sources(changed.device.term_of(place.in(changed)))))
      return Harm::excused;
  }
  // Whichever way a comparison falls, it must still guard what follows.
  if (is_finite(suspect.changed) && is_tie(trial, suspect)) return Harm::tie;

  Quirks quirks = trial.quirks;
  quirks.drops_zero_signs = true;
  const Run original = run_original(trial.inputs, Device(quirks, Device::plain));
  const Run changed =
      run_changed(*suspect.contender, trial.inputs, Device(quirks, Device::plain), original.drawn);
  if (original.effects == changed.effects &&
      (place.kind == Place::effects || original.effects != trial.original.effects ||
       place.error(place.in(changed), place.in(original)) <= kFarOff - kAccurate))
    return Harm::zero_sign;
  return suspect.is_damaged() ? Harm::damage : Harm::lost_guard;
}

// Only those without which a value would be another.
std::string Examiner::describe_quirks(const Case& trial, const Suspect& suspect) {
  const auto changes_a_value = [&](Quirks quirks) {
    const auto differs = [&](const Run& run, const Cell& cell) {
      const bool has_place = suspect.place.kind == Place::effects || run.effects == trial.original.effects;
      return !has_place || suspect.place.in(run).bits != cell.bits;
    };
    return differs(run_original(trial.inputs, Device(quirks, Device::plain)),
                   suspect.place.in(trial.original)) ||
           differs(run_changed(*suspect.contender, trial.inputs, Device(quirks, Device::plain)),
                   suspect.changed);
  };
  std::string text;
  const auto name_if_needed = [&](bool Quirks::*quirk, std::string_view name) {
    Quirks others = trial.quirks;
    if (std::exchange(others.*quirk, false) && changes_a_value(others))
      text += format("{} {}", text.empty() ? ", if the GPU" : " and", name);
  };
  name_if_needed(&Quirks::sums_backwards, "sums a dot product from its last lane");
  name_if_needed(&Quirks::mixes_by_difference, "computes mix as a + (b - a) * t");
  name_if_needed(&Quirks::splits_fma, "does not fuse fma");
  name_if_needed(&Quirks::flushes_halves, "flushes 16-bit denormals");
  name_if_needed(&Quirks::halves_relaxed, "has 16 bits for RelaxedPrecision");
  return text;
}

std::string Examiner::describe(const Case& trial, const Suspect& suspect) {
  const Place& place = suspect.place;
  const Run& reference = trial.reference;
  const Run changed = run_changed(*suspect.contender, trial.inputs, Device(trial.quirks, Device::plain));
  std::string text = format("{}, with chosen floats{}: ", name_, describe_quirks(trial, suspect));
  const Cell wanted = place.in(reference);
  if (place.kind == Place::effects) {
    text += difference_of(trial.original.trace, changed.trace, [](const Cell&, const Cell&) { return true; });
  } else {
    const Trace& trace = trial.original.trace;
    text += format("at event {}, {}, {} is {}, not {}", place.event + 1, trace.events[place.event].what,
                   place.kind == Place::operand
                       ? format("scalar {} of its operands", place.index)
                       : name_of(place.index, size_in_bytes(wanted), trace, changed.trace),
                   describe_value(suspect.changed), describe_value(place.in(trial.original)));
    if (wanted.sort == Sort::floating)
      text += format("; the reference is {:.9g}", reference.device.wide_value(wanted));
  }

  // Of the floats, only those that can have mattered.
  const std::vector<Term> sources = reference.device.tape().sources(reference.device.term_of(wanted));
  const auto matters = [&](const Cell& cell) {
    return cell.sort == Sort::floating ? std::ranges::binary_search(sources, cell.term)
                                       : cell.sort != Sort::none;
  };
  ByteMap shown;
  if (const auto first_epoch = reference.drawn.find(0); first_epoch != reference.drawn.end()) {
    for (const auto& [address, cell] : first_epoch->second) {
      if (matters(cell)) shown.put(address, cell);
    }
  }
  text += list_inputs(reference.trace, changed.trace, shown);
  std::string unknowns;
  uint32_t count = 0;
  for (const Cell& cell : reference.device.unknowns()) {
    if (matters(cell) && ++count <= kMostUnknownsShown)
      unknowns += (count == 1 ? "" : ", ") + describe_value(cell);
  }
  if (count == 0) return text;
  return format("{}\n  texels and other unknown results, in order = {}{}", text, unknowns,
                count > kMostUnknownsShown ? ", ..." : "");
}

void Examiner::examine(const Inputs& inputs, Quirks quirks, bool counts_jumps) {
  const Run original = run_original(inputs, Device(quirks, Device::plain));
  first_steps_ += original.trace.steps;
  if (!is_conclusive(original)) return;
  std::vector<Suspect> suspects;
  for (const Contender& contender : contenders_) {
    if (contender.report[Harm::damage].runs != 0) continue;
    ++contender.report.runs;
    const Run changed = run_changed(contender, inputs, Device(quirks, Device::plain), original.drawn);
    for (Suspect& suspect : find_suspects(original, changed)) {
      suspect.contender = &contender;
      suspects.push_back(suspect);
    }
  }
  if (suspects.empty()) return;

  const Run reference = run_original(inputs, Device(at_full_precision(quirks), Device::reference));
  if (!is_conclusive(reference) || reference.effects != original.effects) return;
  std::erase_if(suspects, [&](Suspect& suspect) {
    suspect.error = suspect.place.error(suspect.changed, reference);
    suspect.worst = suspect.place.error(suspect.place.in(original), reference);
    return !suspect.is_damaged() || suspect.place.in(reference).certainty != Certainty::known;
  });
  Case trial{.inputs = inputs,
             .quirks = quirks,
             .counts_jumps = counts_jumps,
             .original = original,
             .reference = reference,
             .suspects = std::move(suspects)};
  measure_original(trial, quirks, 1, kFewNeighbours);
  if (!counts_jumps)
    std::erase_if(trial.suspects, [&](const Suspect& suspect) { return rounds_otherwise(trial, suspect); });
  // The original must not owe its accuracy to a driver's choice. Only FMix has a formula that SPIR-V prefers.
  for (const bool is_backwards : {false, true}) {
    const Quirks other{.sums_backwards = is_backwards};
    if (other != quirks) measure_original(trial, other, 0, 2);
  }

  // A run counts once for each contender and kind, and only the first of a kind needs to be sure.
  std::vector<Suspect> firsts;
  std::vector<std::pair<const Contender*, Harm>> counted;
  for (Suspect& suspect : trial.suspects) {
    suspect.harm = classify(trial, suspect);
    DamageReport::Findings& findings = suspect.contender->report[suspect.harm];
    const std::pair key(suspect.contender, suspect.harm);
    if (findings.runs == 0) {
      firsts.push_back(suspect);
    } else if (std::ranges::count(counted, key) == 0) {
      counted.push_back(key);
      ++findings.runs;
    }
  }
  trial.suspects = std::move(firsts);
  measure_original(trial, quirks, kFewNeighbours + 1, kNeighbours);
  for (const Suspect& suspect : trial.suspects) {
    const bool is_only_guard = suspect.harm == Harm::damage && !suspect.is_damaged();
    DamageReport::Findings& findings =
        suspect.contender->report[is_only_guard ? Harm::lost_guard : suspect.harm];
    if (findings.runs == 0 && !agrees_in_another_pairing(inputs, quirks, *suspect.contender))
      findings = {.runs = 1, .first = describe(trial, suspect)};
  }
}

}  // namespace satura::check
