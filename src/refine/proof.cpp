#include "refine/proof.h"

#include <algorithm>

#include "check/interface.h"
#include "refine/declarations.h"
#include "refine/executor.h"

namespace satura::refine {
namespace {

// Loops of up to so many trips are unrolled. The others are for when that fails.
constexpr std::array<uint32_t, 3> kMostTrips = {20, 300, 1};

class EntryProver {
 public:
  EntryProver(const check::Program& original, const check::Program& changed, const std::string& name,
              Budget& budget)
      : original_(original), changed_(changed), name_(name), budget_(budget) {}

  // Throws NoProof. Returns whether it needed the reals.
  bool prove() {
    const bool uses_reals = try_unrollings(false);
    // Two shaders must give an invariant output the same bits, whatever its instructions are allowed.
    if (uses_reals && has_invariant_outputs_) try_unrollings(true);
    return uses_reals;
  }

 private:
  bool try_unrollings(bool is_all_exact) {
    std::optional<NoProof> first;
    std::set<uint32_t> counts;
    std::set<ptrdiff_t> tried;
    for (const uint32_t most_trips : kMostTrips) {
      const auto unrolled = [&] { return std::distance(counts.begin(), counts.upper_bound(most_trips)); };
      if (tried.contains(unrolled())) continue;
      // An attempt leaves steps for the next.
      Budget share(budget_.left() / 3 * 2);
      Workspace workspace(share);
      workspace.most_trips = most_trips;
      workspace.is_all_exact = is_all_exact;
      try {
        attempt(workspace);
        budget_.spend(share.spent());
        return workspace.uses_reals;
      } catch (const NoProof& obstacle) {
        if (!first) first = obstacle;
      }
      budget_.spend(std::min(share.spent(), budget_.left()));
      counts.merge(workspace.trip_counts);
      tried.clear();
      for (const uint32_t earlier : kMostTrips) {
        tried.insert(std::distance(counts.begin(), counts.upper_bound(earlier)));
        if (earlier == most_trips) break;
      }
    }
    throw NoProof(*first);
  }

  void attempt(Workspace& workspace) {
    workspace.shared_variables = shared_variables(changed_);
    const Behaviour after =
        Executor(workspace, changed_, Side::changed).run(*changed_.starts().at(name_).entry);
    Executor executor(workspace, original_, Side::original);
    const Behaviour before = executor.run(*original_.starts().at(name_).entry);
    Prover& prover = workspace.prover;
    Graph& graph = workspace.graph;
    const auto expect = [&](bool holds, std::string_view what) {
      if (holds) return;
      if (!executor.loop_obstacle().empty()) fail<NoProof>("{}", executor.loop_obstacle());
      fail<NoProof>("{}: {}", what, workspace.describe_obstacle());
    };

    // Where the changed module does not end, it has a hazard or a loop that the original has too.
    const Cond ends = graph.conditions.both(before.ends, after.ends);
    for (const auto& [key, output] : before.outputs) {
      has_invariant_outputs_ |= output.is_invariant;
      if (workspace.is_all_exact && !output.is_invariant) continue;
      const auto other = after.outputs.find(key);
      const Lane lane = other != after.outputs.end()
                            ? other->second.lane
                            : graph.doubts.undefined(graph.terms[output.lane.term].format);
      expect(
          prover.refines(output.lane, lane, ends),
          format("{}{} may differ", workspace.is_all_exact ? "the bits of the invariant " : "", output.name));
    }
    if (workspace.is_all_exact) return;
    expect(ends == kNever || prover.refines(before.world, after.world, ends),
           "memory or an effect may differ");
    for (const auto& [concern, when] : after.hazards)
      expect(prover.has_hazard({concern, when}), "there may be a new hazard");
    const auto& [nans_after, nans_before] = workspace.nan_outcomes;
    for (const Cond outcome : nans_after) {
      if (!nans_before.contains(outcome) && nans_before.contains(graph.conditions.negation(outcome)))
        fail<NoProof>("a comparison of the changed module sends a NaN the other way");
    }
    const auto is_cut = [](const Hazards::value_type& hazard) { return hazard.first.flaw == Flaw::cut; };
    for (const auto& [concern, when] : before.hazards) {
      if (concern.flaw == Flaw::kept_full && std::ranges::any_of(after.hazards, is_cut))
        fail<NoProof>("a branch or an index of the changed module may have less precision");
    }
  }

  const check::Program &original_, &changed_;
  const std::string& name_;
  Budget& budget_;
  bool has_invariant_outputs_ = false;
};

}  // namespace

Proof prove_refinement(const Module& original, const Module& changed, uint64_t steps) {
  Budget budget(steps);
  Proof proof;
  try {
    const bool trusts_names = check::have_the_same_names(original, changed);
    const check::Program before(original, check::Placement::as_written, trusts_names);
    const check::Program after(changed, check::Placement::as_written, trusts_names);
    if (original.entry_points.empty()) fail<NoProof>("the module has no entry point");
    if (const std::string text = check::interface_difference(before, after); !text.empty())
      fail<NoProof>("{}", text);
    expect_no_new_promise(before, after);
    for (const auto& [name, start] : before.starts()) {
      try {
        proof.is_over_reals |= EntryProver(before, after, name, budget).prove();
      } catch (const NoProof& obstacle) {
        if (before.starts().size() == 1) throw;
        fail<NoProof>("{}: {}", name, obstacle.what());
      }
    }
    proof.is_proved = true;
  } catch (const NoProof& obstacle) {
    proof.obstacle = obstacle.what();
  } catch (const Unsupported& obstacle) {
    proof.obstacle = obstacle.what();
  }
  proof.steps = budget.spent();
  return proof;
}

}  // namespace satura::refine
