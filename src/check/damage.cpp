#include "check/damage.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "check/accuracy.h"
#include "check/aim.h"
#include "check/guide.h"
#include "support/error.h"

namespace satura::check {
namespace {

constexpr uint64_t kRandomStarts = 16, kMostStarts = 200;
// Those that draw no NaN, infinity or denormal, and no integer that a float cannot hold.
constexpr std::array kStyles = {Style::small, Style::tame, Style::sizes, Style::flags, Style::equal};

// Inputs that between them reach the code, since aiming changes only floats.
std::vector<Inputs> find_starting_points(const Program& program, const Start& start,
                                         const DamageOptions& options) {
  Coverage coverage(program);
  Guide guide(false);
  std::vector<Inputs> points;
  uint32_t reached = 0;
  for (uint64_t count = 0, random = 0, steps = 0; count < kMostStarts; ++count) {
    if (steps > options.step_budget / (points.empty() ? 1 : 2)) break;
    std::optional<Inputs> inputs = guide.next();
    if (!inputs && random == (points.empty() ? kMostStarts : kRandomStarts)) break;
    if (!inputs) {
      inputs = {.seed = options.seed + random, .style = kStyles[random % kStyles.size()]};
      ++random;
    }
    Tape tape;
    Inputs taped = *inputs;
    taped.tape = &tape;
    DrawnMemory drawn;
    std::vector<Trace> traces;
    try {
      traces = interpret(program, start, taped, drawn, {.most_steps = options.most_steps});
    } catch (const Unsupported&) {
      continue;  // With other specialization constants it may fit.
    }
    steps += traces[0].steps;
    const bool has_finished = traces[0].ending == Ending::finished;
    if (has_finished) {
      coverage.add(traces);
      const Reach reach = coverage.measure();
      if (std::exchange(reached, reach.reached) < reach.reached) points.push_back(*inputs);
      if (reach.reached == reach.instructions) break;
    }
    guide.learn({.inputs = taped, .traces = traces, .coverage = coverage, .is_conclusive = has_finished});
  }
  return points;
}

class DamageSearch {
 public:
  DamageSearch(Examiner& examiner, const DamageOptions& options) : examiner_(examiner), options_(options) {}

  void add_starting_point(Inputs inputs) {
    for (const bool is_flat : {true, false}) {
      inputs.has_flat_images = is_flat;
      const Run run = examiner_.record(inputs);
      if (run.trace.ending != Ending::finished) return;
      const Point& point = points_.emplace_back(Point{.inputs = inputs, .tape = run.device.tape()});
      std::map<const Inst*, size_t> own;
      for (Term term = 1; term < point.tape.steps.size(); ++term) {
        const Inst* inst = point.tape.steps[term].inst;
        if (!is_target(point.tape.steps[term])) continue;
        if (seen_.emplace(inst, is_flat).second) {
          own[inst] = targets_.size();
          targets_.push_back({.point = &point});
        }
        if (const auto found = own.find(inst); found != own.end())
          targets_[found->second].terms.push_back(term);
      }
      if (run.device.unknowns().empty()) return;
    }
  }

  void run() {
    if (targets_.empty()) return;

    const uint64_t runs = std::max<uint64_t>(options_.least_runs, targets_.size() * options_.runs_per_target);
    for (size_t i = targets_.size(); i-- > 0;) {
      Target critical = targets_[i];
      std::erase_if(critical.terms,
                    [&](Term term) { return !is_critical(critical.point->tape.steps[term]); });
      if (!critical.terms.empty()) targets_.insert(targets_.end(), 2, critical);
    }
    // In a scattered order, since the budget may end before each has had its turn.
    for (size_t i = targets_.size(); i > 1; --i)
      std::swap(targets_[i - 1], targets_[scramble(options_.seed, i) % i]);
    for (uint64_t count = 0; count < runs && examiner_.has_work(options_.step_budget); ++count) {
      const Target& target = targets_[count % targets_.size()];
      const uint64_t random = scramble(options_.seed + 1, count);
      const Term term = target.terms[(random >> 32) % target.terms.size()];
      Inputs inputs = target.point->inputs;
      const bool is_ordinary = aim_at(target.point->tape, term, random, inputs.overrides);
      // It follows from integers or samples alone, which only chance can vary.
      if (!target.point->tape.steps[term].varies) {
        inputs.seed = random;
        inputs.style = kStyles[(random >> 24) % kStyles.size()];
      }

      const bool is_other = (random >> 8) % 2 == 0;
      examiner_.examine(inputs,
                        {.sums_backwards = is_other,
                         .mixes_by_difference = is_other,
                         .splits_fma = is_other,
                         .flushes_halves = is_other,
                         .halves_relaxed = examiner_.has_relaxed_values() && (random >> 16) % 3 == 0},
                        is_ordinary || options_.aims_at_jumps);
    }
  }

 private:
  struct Point {
    Inputs inputs;
    FloatTape tape;
  };
  // The steps of one instruction.
  struct Target {
    const Point* point = nullptr;
    std::vector<Term> terms;
  };

  Examiner& examiner_;
  const DamageOptions& options_;
  std::deque<Point> points_;
  std::vector<Target> targets_;
  std::set<std::pair<const Inst*, bool>> seen_;
};

bool computes_floats(const Module& module) {
  for (const Function& function : module.functions) {
    for (const Value value : function.body.values()) {
      const Inst& inst = function.body[value];
      if (is_arithmetic(inst.op) && module.types[function.body[inst.arg(0)].type].sort == Sort::floating)
        return true;
    }
  }
  return false;
}

}  // namespace

std::vector<DamageReport> search_for_damage(const Module& original, std::span<const Module* const> changed,
                                            const DamageOptions& options) {
  std::vector<DamageReport> reports(changed.size());
  if (changed.empty() || !computes_floats(original)) return reports;
  const bool trusts_names = std::ranges::all_of(
      changed, [&](const Module* module) { return have_the_same_names(original, *module); });
  Program before(original, options.placement, trusts_names);
  std::deque<Program> after;
  for (const Module* module : changed) after.emplace_back(*module, options.placement, trusts_names);
  if (!after.empty()) before.compare_with(after.front());

  for (const auto& [name, start] : before.starts()) {
    std::vector<Examiner::Contender> contenders;
    for (size_t i = 0; i < after.size(); ++i) {
      const auto found = after[i].starts().find(name);
      if (found == after[i].starts().end()) fail("the changed module has no {}", name);
      contenders.push_back({.program = after[i], .start = found->second, .report = reports[i]});
    }
    Examiner examiner(name, before, start, std::move(contenders), options.most_steps);
    if (!examiner.has_work(options.step_budget)) break;
    DamageSearch search(examiner, options);
    for (const Inputs& inputs : find_starting_points(before, start, options))
      search.add_starting_point(inputs);
    search.run();
  }
  return reports;
}

}  // namespace satura::check
