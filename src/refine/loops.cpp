// A loop with few trips is unrolled. Any other is run for one trip, with symbols for what changes, and a loop
// of the original is proved by induction to keep step with one of the changed module.
#include <algorithm>
#include <utility>

#include "refine/executor.h"
#include "refine/trips.h"

namespace satura::refine {
namespace {

constexpr uint32_t kMostCountedTrips = 300;

}  // namespace

void Executor::run_loop(Value at) {
  const Loop loop(frame_->body, at);
  LaneList params;
  for (const Value arg : frame_->body[at].args()) {
    const Datum first = datum_of(arg);
    if (first.lanes.empty() || first.descriptor || first.pointer.matrix.stride != 0)
      stop("a pointer or a descriptor changes in a loop");
    params.insert(params.end(), first.lanes.begin(), first.lanes.end());
  }
  Path entry = path_;
  entry.objects.push_back(std::make_shared<LaneList>(std::move(params)));
  const Site site = site_;

  LoopSummary summary = loop.repeat ? probe(loop, entry) : LoopSummary{.probed_repeats = kNever};
  std::vector<Recurrence> recurrences(summary.variables.size());
  std::ranges::transform(summary.variables, recurrences.begin(), [](const LoopVariable& variable) {
    return Recurrence{variable.current.term, variable.first.term, variable.probed};
  });
  const std::optional<uint32_t> trips =
      count_trips(graph_, recurrences, summary.probed_repeats, kMostCountedTrips);
  if (trips) workspace_.trip_counts.insert(*trips);
  if (trips && *trips <= workspace_.most_trips) {
    std::optional<Path> next = std::move(entry);
    for (uint32_t trip = 0; next; ++trip) {
      if (trip > *trips) stop("a loop has more trips than it seemed to");
      next = run_trip(loop, std::move(*next));
    }
    return;
  }

  const size_t first_edge = edges_.size();
  site_ = site;
  if (side_ == Side::changed && !is_probing_) {
    Hazards outer = std::exchange(hazards_, {});
    give_symbols(summary);
    summarize(loop, entry, summary);
    summary.hazards = std::exchange(hazards_, std::move(outer));
    workspace_.loops.push_back(summary);
  } else if (is_probing_ || std::ranges::none_of(workspace_.loops, [&](const LoopSummary& partner) {
               site_ = site;
               return partner.parent == loop_ && !paired_loops_.contains(partner.marker) &&
                      pair_with(loop, entry, summary, partner);
             })) {
    // If nothing depends on it, the changed module is right to lack it.
    const auto is_effect = [](const LoopVariable& variable) { return variable.slot == Slot(); };
    site_ = site;
    if (!is_probing_ && !workspace_.is_all_exact && std::ranges::any_of(summary.variables, is_effect)) {
      if (loop_obstacle_.empty()) stop("a loop has no partner");
      fail<NoProof>("{}", loop_obstacle_);
    }
    give_symbols(summary);
    summarize(loop, entry, summary);
  }

  // From here on the symbols are those of the last trip, which does not repeat. If some exit takes that case
  // too, the loop leaves no trace in the guards after it.
  if (first_edge < edges_.size())
    edges_[first_edge].path.guard = conditions_.either(edges_[first_edge].path.guard, summary.repeats);
  if (side_ == Side::changed || is_probing_) return;
  add_first_trip_hazards(summary);
  if (first_edge < edges_.size()) hazards_[{Flaw::trapped, {}, summary.repeats}] = kAlways;
}

// The last object holds the params. Gives the path that repeats, if one does.
std::optional<Executor::Path> Executor::run_trip(const Loop& loop, Path path) {
  path_ = std::move(path);
  const Start begun = start();
  std::vector<Datum> params;
  auto next = path_.objects.back()->cbegin();
  for (const Value param : frame_->body.params(loop.opener)) {
    if (!has_fixed_size(frame_->body[param].type)) stop("the size of a value is specialized");
    const auto count = static_cast<ptrdiff_t>(layout_[frame_->body[param].type].cells);
    params.push_back({.lanes = {next, next + count}});
    next += count;
  }
  set_params(loop.opener, std::move(params));
  run_region(loop.opener.next());

  std::vector<Edge> repeats = take_edges(begun, Op::repeat, loop.opener);
  if (repeats.empty()) return std::nullopt;
  LaneList lanes;
  for (const Datum& arg : repeats[0].args) {
    if (arg.lanes.empty() || arg.descriptor || arg.pointer.matrix.stride != 0)
      stop("a pointer or a descriptor changes in a loop");
    lanes.insert(lanes.end(), arg.lanes.begin(), arg.lanes.end());
  }
  Path& repeated = repeats[0].path;
  repeated.objects.back() = std::make_shared<LaneList>(std::move(lanes));
  // Vulkan promises nothing of later trips. Shaders count on each being like the first.
  repeated.has_reconverged = begun.has_reconverged;
  return std::move(repeated);
}

bool Executor::has_changed(const Lane& before, const Lane& after, Cond guard) {
  if (before == after) return false;
  const Doubts known = doubts_.within(before.doubts, guard), now = doubts_.within(after.doubts, guard);
  // The original may lose sight of a doubt, but not of a store to what was undefined.
  const bool has_other_doubts = side_ == Side::changed ? known != now || before.is_relaxed != after.is_relaxed
                                                       : doubts_.join(known, now) != now;
  return has_other_doubts || terms_.narrow(before.term, guard) != terms_.narrow(after.term, guard);
}

// Runs trips until no more is found that changes. The symbols of the result are for `count_trips` alone.
LoopSummary Executor::probe(const Loop& loop, const Path& entry) {
  const size_t first_edge = edges_.size();
  Hazards hazards = std::exchange(hazards_, {});
  const bool was_probing = std::exchange(is_probing_, true);
  LoopSummary summary{.marker = terms_.symbol(kToken, {loop_}), .parent = loop_, .entered = entry.guard};
  loop_ = summary.marker;
  std::map<Slot, LoopVariable> variables;
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    path_ = entry;
    for (const auto& [slot, variable] : variables) edit(slot) = variable.current;
    const Path begun = path_;
    const std::optional<Path> next = run_trip(loop, begun);
    edges_.resize(first_edge);
    summary.probed_repeats = next ? next->guard : kNever;
    for (uint32_t object = 0; next && object < begun.objects.size(); ++object) {
      for (uint32_t cell = 0;
           next->objects[object] != begun.objects[object] && cell < begun.objects[object]->size(); ++cell) {
        const Lane &before = (*begun.objects[object])[cell], &after = (*next->objects[object])[cell];
        const Slot slot{object, cell};
        if (!variables.contains(slot)) {
          if (!has_changed(before, after, next->guard)) continue;
          const Term symbol =
              terms_.symbol(terms_[before.term].format, {terms_.narrow(before.term, entry.guard)});
          variables[slot] = {.slot = slot, .first = before, .current = {.term = symbol, .home = entry.guard}};
          has_grown = true;
        }
        LoopVariable& variable = variables[slot];
        variable.probed = terms_.narrow(after.term, next->guard);
        const bool has_doubts =
            doubts_.in_full(variable.first).doubts != kNoDoubts || doubts_.in_full(after).doubts != kNoDoubts;
        if (side_ == Side::original || !has_doubts || variable.current.doubts != kNoDoubts) continue;
        variable.current.doubts = doubts_.of({{{Flaw::inherited, variable.current.term}}});
        has_grown = true;
      }
    }
  }
  for (const auto& [slot, variable] : variables) summary.variables.push_back(variable);
  loop_ = summary.parent;
  is_probing_ = was_probing;
  hazards_ = std::move(hazards);
  return summary;
}

void Executor::give_symbols(LoopSummary& summary) {
  workspace_.sites[Term(terms_.size())] = site_;
  summary.marker = terms_.symbol(kToken, {summary.parent});
  for (LoopVariable& variable : summary.variables) {
    Lane& current = variable.current;
    current.term = terms_.symbol(terms_[variable.first.term].format, {variable.first.term, variable.probed});
    const bool inherits = side_ == Side::changed && current.doubts != kNoDoubts;
    current.doubts = inherits ? doubts_.of({{{Flaw::inherited, current.term}}}) : kNoDoubts;
  }
}

// Runs a trip from the summary's symbols, and fills in the rest.
void Executor::summarize(const Loop& loop, const Path& entry, LoopSummary& summary) {
  const Site site = site_;
  path_ = entry;
  for (const LoopVariable& variable : summary.variables) edit(variable.slot) = variable.current;
  const Path begun = path_;
  loop_ = summary.marker;
  std::optional<Path> next = run_trip(loop, begun);
  loop_ = summary.parent;
  site_ = site;
  summary.repeats = next ? next->guard : kNever;
  path_ = std::move(next).value_or(begun);
  for (LoopVariable& variable : summary.variables) {
    variable.first = doubts_.in_full(variable.first);
    variable.next = doubts_.in_full(read(variable.slot));
    edit(variable.slot) = variable.current;
    if (side_ == Side::changed && variable.current.doubts == kNoDoubts && variable.next.doubts != kNoDoubts &&
        !is_probing_)
      stop("a loop has more doubts than it seemed to");
    if (side_ == Side::changed && !is_probing_) workspace_.sweeper.offer(variable.current.term);
  }
  for (uint32_t object = 0; !is_probing_ && object < begun.objects.size(); ++object) {
    for (uint32_t cell = 0;
         path_.objects[object] != begun.objects[object] && cell < begun.objects[object]->size(); ++cell) {
      const Lane &before = (*begun.objects[object])[cell], &after = (*path_.objects[object])[cell];
      if (!has_changed(before, after, summary.repeats)) continue;
      // The sweep may have put an equal term in its place.
      const bool is_same = side_ == Side::original && doubts_.where_undefined(before.doubts) == kNever &&
                           workspace_.prover.has_value(after, before.term, summary.repeats, Effort::quick);
      if (!is_same) stop("a loop changes more than it seemed to");
    }
  }
}

// For each variable, those that start alike and take a similar step.
std::vector<Executor::Guesses> Executor::guess_partners(const LoopSummary& summary,
                                                        const LoopSummary& partner) {
  Samples& samples = graph_.samples;
  Mask care = samples.mask(summary.probed_repeats) & samples.mask(partner.probed_repeats);
  if (std::popcount(care) < 4) care = kAllSamples;
  std::vector<Guesses> partners;
  std::set<const LoopVariable*> taken;
  for (const LoopVariable& own : summary.variables) {
    const Mask defined =
        samples.mask(conditions_.unless(summary.entered, doubts_.where_undefined(own.first.doubts)));
    std::vector<std::tuple<int, int, bool, const LoopVariable*>> ranked;
    graph_.budget.spend(10 * partner.variables.size());
    for (const LoopVariable& other : partner.variables) {
      if (terms_[own.first.term].format != terms_[other.first.term].format) continue;
      const bool is_shared = own.slot.object == 0 || other.slot.object == 0;
      const Mask differs = is_shared ? 0 : ~samples.agreement(own.probed, other.probed);
      if ((is_shared && own.slot != other.slot) || 2 * std::popcount(differs & care) > std::popcount(care) ||
          (!is_shared && (defined & ~samples.agreement(own.first.term, other.first.term)) != 0))
        continue;
      ranked.emplace_back(std::popcount(differs & care), std::popcount(differs), taken.contains(&other),
                          &other);
    }
    std::ranges::sort(ranked);
    Guesses& guesses = partners.emplace_back();
    for (size_t i = 0; i < ranked.size() &&
                       (guesses.empty() ? i < 4 : std::get<0>(ranked[i]) <= std::get<0>(ranked[i - 1]));
         ++i) {
      if (workspace_.prover.refines(own.first, std::get<3>(ranked[i])->first, summary.entered)) {
        guesses.push_back(std::get<3>(ranked[i]));
      } else if (own.slot.object == 0 && loop_obstacle_.empty()) {
        loop_obstacle_ = format("memory may differ before the {}: {}", workspace_.describe(site_),
                                workspace_.describe_obstacle());
      }
    }
    if (!guesses.empty()) taken.insert(guesses[0]);
  }
  return partners;
}

// Assumes that the partners are equal as a trip begins, and shows that they are as it ends. A pair that is
// not is dropped, and the trip runs again. Changes nothing unless it succeeds.
bool Executor::pair_with(const Loop& loop, const Path& entry, LoopSummary& summary,
                         const LoopSummary& partner) {
  Prover& prover = workspace_.prover;
  const auto is_same = [&](Cond own, Cond other) {
    return prover.refines({terms_.truth(own)}, {terms_.truth(other)}, kAlways);
  };
  const Mask differs =
      graph_.samples.mask(summary.probed_repeats) ^ graph_.samples.mask(partner.probed_repeats);
  if (std::popcount(differs) > 8 || !is_same(summary.entered, partner.entered)) return false;
  const std::string place = workspace_.describe(site_);
  const auto note = [&](std::string_view what) {
    if (loop_obstacle_.empty())
      loop_obstacle_ = format("{} in the {}: {}", what, place, workspace_.describe_obstacle());
    return false;
  };

  std::vector<Guesses> guesses = guess_partners(summary, partner);
  const auto saved = std::tuple(hazards_, paired_loops_);
  const size_t first_edge = edges_.size();
  for (bool is_hopeful = true, may_swap = true; is_hopeful;) {
    std::vector<const LoopVariable*> partners(guesses.size());
    std::ranges::transform(guesses, partners.begin(),
                           [](const Guesses& left) { return left.empty() ? nullptr : left[0]; });
    // What others can see must keep step, even if the loop never ends.
    const auto is_left_out = [&](const LoopVariable& other) {
      return other.slot.object == 0 && std::ranges::count(partners, &other) == 0;
    };
    const auto is_alone = [&](const LoopVariable& own) {
      return own.slot.object == 0 && partners[&own - summary.variables.data()] == nullptr;
    };
    if (!workspace_.is_all_exact && (std::ranges::any_of(partner.variables, is_left_out) ||
                                     std::ranges::any_of(summary.variables, is_alone)))
      return false;
    add_invariants(partner);
    give_symbols(summary);
    summary.marker = partner.marker;
    for (size_t i = 0; i < partners.size(); ++i) {
      if (partners[i] != nullptr) summary.variables[i].current = partners[i]->current;
    }
    summarize(loop, entry, summary);

    // Variables that the samples cannot tell apart show what they are by the unknowns that they take in.
    bool is_inductive = true;
    for (size_t i = 0; i < guesses.size() && may_swap; ++i) {
      const auto distance = [&](const LoopVariable* other) {
        return (terms_[summary.variables[i].next.term].support ^ terms_[other->next.term].support).count();
      };
      if (guesses[i].size() < 2) continue;
      const auto nearest = std::ranges::min_element(guesses[i], {}, distance);
      is_inductive &= nearest == guesses[i].begin();
      std::iter_swap(guesses[i].begin(), nearest);
    }
    may_swap = false;
    const bool is_checked = is_inductive;
    is_hopeful =
        !is_checked || is_same(summary.repeats, partner.repeats) || note("the number of trips may differ");
    is_inductive &= is_hopeful;
    for (size_t i = 0; i < partners.size() && is_hopeful && is_checked; ++i) {
      if (partners[i] == nullptr ||
          prover.refines(summary.variables[i].next, partners[i]->next, summary.repeats))
        continue;
      is_inductive = false;
      if (std::ranges::count(partners, partners[i]) == 1) note("a variable may differ");
      guesses[i].clear();
    }
    const auto is_known = [&](const Hazards::value_type& hazard) {
      return workspace_.is_all_exact || prover.has_hazard({hazard.first, hazard.second}) ||
             note("there may be a new hazard");
    };
    if (is_inductive && std::ranges::all_of(partner.hazards, is_known)) {
      paired_loops_.insert(partner.marker);
      return true;
    }
    is_hopeful &= !is_inductive;
    std::tie(hazards_, paired_loops_) = saved;
    edges_.resize(first_edge);
    prover.forget();
    workspace_.sweeper.forget();
  }
  return false;
}

// That a counter is never negative, and keeps the bits below its step, where its own loop shows that.
void Executor::add_invariants(const LoopSummary& loop) {
  for (const LoopVariable& variable : loop.variables) {
    const Term counter = variable.current.term;
    const Format format = terms_[counter].format;
    if (format.sort != Sort::integer) continue;
    const auto [base, step] = terms_.split_sum(variable.next.term);
    if (base != counter || step == 0) continue;
    const auto is_negative = [&](Term x) {
      return terms_.test(Kind::below_signed, {x, terms_.constant(format, 0)});
    };
    const auto cannot_be = [&](Cond bad, Cond where) { return workspace_.prover.is_ruled_out(bad, where); };
    if (cannot_be(is_negative(variable.first.term), loop.entered) &&
        cannot_be(conditions_.unless(is_negative(variable.next.term), is_negative(counter)), loop.repeats))
      hazards_[{Flaw::trapped, {}, is_negative(counter)}] = loop.entered;
    const Term mask = terms_.constant(format, (step & (0 - step)) - 1);
    const Cond keeps_bits =
        terms_.test(Kind::equal, {terms_.make(Kind::bit_and, {counter, mask}),
                                  terms_.make(Kind::bit_and, {variable.first.term, mask})});
    if (keeps_bits != kAlways) hazards_[{Flaw::trapped, {}, conditions_.negation(keeps_bits)}] = loop.entered;
  }
}

// The changed module may have moved before the loop what its first trip is sure to reach.
void Executor::add_first_trip_hazards(const LoopSummary& summary) {
  const auto is_outside = [&](Term term) { return terms_[term].newest_symbol < summary.marker.index; };
  std::map<Term, Term> done;
  for (const LoopVariable& variable : summary.variables)
    done[atom_of(graph_, variable.current.term)] = variable.first.term;
  const auto replace = [&](Term term) { return is_outside(term) ? term : Term(); };
  for (auto& [concern, when] : hazards_) {
    if (concern.flaw < Flaw::trapped || concern.flaw > Flaw::performed || is_outside(terms_.truth(when)) ||
        !is_outside(concern.term ? concern.term : terms_.truth(concern.cond)))
      continue;
    const Term on_first_trip = terms_.rebuild(terms_.truth(when), replace, done);
    if (is_outside(on_first_trip)) when = conditions_.either(when, terms_.cond_of(on_first_trip));
  }
}

}  // namespace satura::refine
