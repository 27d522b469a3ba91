#include "refine/memory.h"

#include "support/bits.h"

namespace satura::refine {
namespace {

// How far back a store looks for one that it overwrites.
constexpr size_t kMostWritesPassed = 64;

uint64_t size_of(Format format) { return format == kBoolean ? 4 : format.bits / 8; }

}  // namespace

Term Memory::root_of(Term object) const {
  while (!terms_[object].args.empty()) object = terms_[object].args[0];
  return object;
}

Memory::Overlap Memory::overlap(const Node& write, Place place, Format format) const {
  graph_.budget.spend(2);
  if (write.args[1] != place.object) {
    const Term a = root_of(write.args[1]), b = root_of(place.object);
    return a != b && (apart_.contains(a) || apart_.contains(b)) ? Overlap::none : Overlap::unknown;
  }
  const auto [base, offset] = terms_.split_sum(write.args[2]);
  const auto [other_base, other_offset] = terms_.split_sum(place.offset);
  if (base != other_base) return Overlap::unknown;
  const Format written = written_format(write);
  if (offset == other_offset) return written == format ? Overlap::exact : Overlap::unknown;
  const uint64_t mask = low_mask(terms_[place.offset].format.bits);
  const bool is_apart = ((other_offset - offset) & mask) >= size_of(written) &&
                        ((offset - other_offset) & mask) >= size_of(format);
  return is_apart ? Overlap::none : Overlap::unknown;
}

Lane Memory::load(Term state, Place place, Format format) {
  if (!state) return {terms_.apply({"load"}, format, {place.object, place.offset})};
  for (; terms_[state].kind == Kind::write; state = terms_[state].args[0]) {
    const Overlap found = overlap(terms_[state], place, format);
    if (found == Overlap::exact) return graph_.doubts.lane_of(terms_[state].args[3]);
    if (found == Overlap::unknown) break;
  }
  if (terms_[state].kind != Kind::choice)
    return {terms_.apply({"load"}, format, {place.object, place.offset, state})};

  const auto [entry, is_new] = loads_.try_emplace({state, place, format.sort, format.bits});
  if (!is_new) return entry->second;
  const Budget::Level level(graph_.budget);
  std::vector<LaneCase> cases;
  for (const auto& [when, leaf] : terms_.cases_of(state)) cases.push_back({when, load(leaf, place, format)});
  return entry->second = graph_.doubts.choose(cases, kAlways);
}

// A write that is overwritten goes, and neighbours that are apart stand in the order of their offsets.
Term Memory::store(Term state, Place place, Term observed) {
  const Format format = terms_[terms_[observed].args[0]].format;
  const auto write = [&](Term before, Term object, Term offset, Term value) {
    return terms_.make(Kind::write, kToken, {before, object, offset, value});
  };
  std::vector<Term> later;  // The newest first.
  for (Term at = state; terms_[at].kind == Kind::write && later.size() < kMostWritesPassed;
       at = terms_[at].args[0]) {
    if (overlap(terms_[at], place, format) != Overlap::exact) {
      later.push_back(at);
      continue;
    }
    state = terms_[at].args[0];
    for (size_t i = later.size(); i-- > 0;) {
      const std::vector<Term>& args = terms_[later[i]].args;
      state = write(state, args[1], args[2], args[3]);
    }
    break;
  }
  const Node& last = terms_[state];
  const bool goes_first = last.kind == Kind::write && last.args[1] == place.object &&
                          overlap(last, place, format) == Overlap::none &&
                          terms_.split_sum(place.offset).second < terms_.split_sum(last.args[2]).second;
  if (!goes_first) return write(state, place.object, place.offset, observed);
  const Budget::Level level(graph_.budget);
  return write(store(last.args[0], place, observed), last.args[1], last.args[2], last.args[3]);
}

}  // namespace satura::refine
