#include "refine/sweeper.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace satura::refine {
namespace {

constexpr size_t kMostCandidates = 3;
constexpr int kSamplesToChooseFrom = 3;

}  // namespace

void Sweeper::offer(Term term) {
  for (std::vector work{term}; !work.empty();) {
    const Term next = work.back();
    work.pop_back();
    if (std::exchange(is_offered_.grow_to(next), 1) != 0) continue;
    const Node& node = terms_[next];
    const auto add_atoms = [&](Cond cond) {
      std::ranges::copy(graph_.conditions.atoms_of(cond), std::back_inserter(work));
    };
    if (node.kind == Kind::truth) {
      truths_.push_back(next);
      add_atoms(terms_.cond_of(next));
    } else if (node.format != kBoolean && node.kind != Kind::observed) {
      numbers_.push_back(next);
    }
    if (node.kind != Kind::symbol) work.insert(work.end(), node.args.begin(), node.args.end());
    std::ranges::for_each(node.cases, add_atoms);
  }
}

Term Sweeper::partner(const Lane& lane, Cond guard) {
  if (is_offered(lane.term)) return latest_ = lane.term;
  const auto [entry, is_new] = partners_.try_emplace({lane.term, lane.doubts, guard});
  if (!is_new) return entry->second;
  Lane swept = lane;
  std::map<Term, Term> done;
  if (std::exchange(is_met_.grow_to(lane.term), 1) == 0) swept.term = with_shared_parts(lane, guard, done);
  entry->second = is_offered(swept.term) ? swept.term : search(swept, guard);
  is_met_.grow_to(entry->second) = 1;
  return entry->second;
}

// An op such as `smoothstep` has steps inside, which the changed module may compute by themselves.
Term Sweeper::with_shared_parts(const Lane& lane, Cond guard, std::map<Term, Term>& done) {
  const Node& node = terms_[lane.term];
  if (!node.format.is_float() || !is_computed(node.kind)) return lane.term;
  const Budget::Level level(graph_.budget);
  const bool is_polynomial = node.kind == Kind::add || node.kind == Kind::multiply;
  std::vector<Term> args = node.args;
  for (Term& arg : args) {
    if (is_offered(arg) || is_met_.grow_to(arg) != 0 || !terms_[arg].format.is_float() ||
        !is_computed(terms_[arg].kind))
      continue;
    const auto [entry, is_new] = done.try_emplace(arg);
    if (is_new) {
      const Term part = entry->second = with_shared_parts({arg, lane.doubts}, guard, done);
      const bool is_step = terms_[part].kind > Kind::multiply || !is_polynomial;
      if (is_step && !is_offered(part)) entry->second = search({part, lane.doubts}, guard);
    }
    arg = entry->second;
  }
  return terms_.make(node.kind, node.format, std::move(args), node.payload);
}

Term Sweeper::search(const Lane& lane, Cond guard) {
  const Node& node = terms_[lane.term];
  const Cond defined = graph_.conditions.unless(guard, graph_.doubts.where_undefined(lane.doubts));
  if (defined == kNever || (terms_.bits_of(lane.term) && node.radius == 0)) return lane.term;
  Mask care = graph_.samples.mask(defined);
  if (care == 0) care = kAllSamples;

  std::vector<Term> candidates =
      node.kind == Kind::truth ? like_truth(lane.term, care) : like_number(lane.term, care);
  const auto rank = [&](Term other) {
    const Mask agreement = graph_.samples.agreement(lane.term, other);
    const int misses = node.kind == Kind::truth
                           ? std::min(std::popcount(agreement), std::popcount(~agreement))
                           : std::popcount(~agreement);
    return std::tuple(misses, (node.support ^ terms_[other].support).count(), terms_[other].kind != node.kind,
                      std::abs(int64_t{other.index} - int64_t{latest_.index}), other);
  };
  std::vector<decltype(rank(lane.term))> ranked(candidates.size());
  std::ranges::transform(candidates, ranked.begin(), rank);
  std::ranges::sort(ranked);
  graph_.budget.spend(20 * ranked.size());
  ranked.resize(std::min(ranked.size(), kMostCandidates));

  for (const auto& entry : ranked) {
    Term other = std::get<4>(entry);
    if (node.kind == Kind::truth && (graph_.samples.agreement(lane.term, other) & care) == 0)
      other = terms_.truth(graph_.conditions.negation(terms_.cond_of(other)));
    // A choice whose other cases are rare looks like the common one, but depends on more.
    const bool has_same_cases = node.kind == Kind::choice && node.args == terms_[other].args;
    const bool drops_bits = node.format.sort == Sort::integer && node.kind >= Kind::bit_and &&
                            (terms_[other].support & ~node.support).none();
    const bool is_likely = (std::get<1>(entry) == 0 || has_same_cases || drops_bits) &&
                           (std::get<0>(entry) < 4 || std::popcount(care) > 4) && &entry == ranked.data();
    if (prover_.has_value(lane, other, guard, is_likely ? Effort::quick : Effort::algebra))
      return latest_ = other;
  }

  // What has folded away is no longer there to be found.
  const uint32_t sample = std::countr_zero(care);
  if (node.format == kToken || node.kind == Kind::constant || node.kind == Kind::apply) return lane.term;
  const Term constant = node.format.is_float()
                            ? terms_.real(node.format, graph_.samples.real(lane.term, sample) + 0.0)
                            : terms_.constant(node.format, graph_.samples[lane.term][sample]);
  const bool looks_constant = (!node.format.is_float() || terms_.value_of(constant)) &&
                              graph_.samples.agreement(lane.term, constant) == kAllSamples;
  return looks_constant && prover_.has_value(lane, constant, guard,
                                             node.kind == Kind::choice ? Effort::algebra : Effort::quick)
             ? constant
             : lane.term;
}

std::vector<Term> Sweeper::like_truth(Term term, Mask care) {
  std::vector<Term> found;
  // A condition that is made of shared atoms alone needs no other.
  const Cond cond = terms_.cond_of(term);
  const std::vector<Term> atoms = graph_.conditions.atoms_of(cond);
  if (std::ranges::all_of(atoms, [&](Term atom) { return is_offered(atom); })) return found;
  const Mask own = graph_.samples.mask(cond);
  graph_.budget.spend(truths_.size() / 4);
  for (const Term other : truths_) {
    const Mask differs = (own ^ graph_.samples.mask(terms_.cond_of(other))) & care;
    const Support& support = terms_[other].support;
    if ((differs == 0 || differs == care) && support.any() && (support & ~terms_[term].support).none())
      found.push_back(other);
  }
  return found;
}

double Sweeper::key_of(Term term, uint32_t sample) {
  return terms_[term].format.is_float() ? graph_.samples.real(term, sample)
                                        : static_cast<double>(graph_.samples[term][sample]);
}

const Sweeper::Index& Sweeper::index_of(uint32_t sample) {
  Index& index = indexes_[sample];
  if (!index.empty()) return index;
  graph_.budget.spend(4 * numbers_.size());
  for (const Term term : numbers_) {
    if (const double key = key_of(term, sample); !std::isnan(key)) index.emplace_back(key, term);
  }
  std::ranges::sort(index);
  return index;
}

std::vector<Term> Sweeper::like_number(Term term, Mask care) {
  const Format format = terms_[term].format;
  std::optional<std::span<const Index::value_type>> shortest;
  int tries = 0;
  for (uint32_t i = 0; i < kSamples && tries < kSamplesToChooseFrom; ++i) {
    // The samples with the widest integers come first.
    const uint32_t sample = (kSamples - 1 - i / 4) % 8 + i % 4 * 8;
    const double key = key_of(term, sample);
    if ((care >> sample & 1) == 0 || std::isnan(key)) continue;
    const double slack = format.is_float() ? Samples::tolerance(format) * (std::abs(key) + 0.01) : 0;
    const Index& index = index_of(sample);
    const std::span range(std::ranges::lower_bound(index, key - slack, {}, &Index::value_type::first),
                          std::ranges::upper_bound(index, key + slack, {}, &Index::value_type::first));
    if (!shortest || range.size() < shortest->size()) shortest = range;
    tries += range.size() > 16 ? 1 : kSamplesToChooseFrom;
  }
  std::vector<Term> found;
  if (!shortest) return found;
  graph_.budget.spend(2 * shortest->size());
  // One sample in sixteen may fall on a step.
  const int most_misses = format.is_float() ? std::popcount(care) / 16 : 0;
  for (const auto& [key, other] : *shortest) {
    if (terms_[other].format == format &&
        std::popcount(care & ~graph_.samples.agreement(term, other)) <= most_misses)
      found.push_back(other);
  }
  return found;
}

}  // namespace satura::refine
