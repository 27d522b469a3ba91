#include "check/coverage.h"

#include <algorithm>
#include <set>

#include "check/names.h"
#include "ir/source_line.h"
#include "support/format.h"

namespace satura::check {
namespace {

constexpr size_t kMostPlacesShown = 40;

// An exit that passes values on counts too, since an arm may consist of nothing else.
bool counts(const Module& module, const Inst& inst) {
  switch (inst.op) {
    case Op::carried: return !module.forms[inst.form()].effects.has(effect::kDebug);
    case Op::exit: return inst.arg_count != 0;
    case Op::nop:
    case Op::param:
    case Op::variable:
    case Op::repeat:
    case Op::fallthrough:
    case Op::unreachable: return false;
    default: return !is_leaf(inst.op) && !is_marker(inst.op);
  }
}

// The markers of the arms that a constant condition or selector never picks, and no other arm falls into.
void note_dead_arms(const Module& module, const Body& body, Value opener, std::set<Value>& dead) {
  const Inst& inst = body[opener];
  if ((inst.op != Op::if_ && inst.op != Op::switch_) || body[inst.arg(0)].op != Op::constant) return;
  const uint64_t bits = module.globals[body[inst.arg(0)].global()].lanes[0];
  if (inst.op == Op::if_) {
    dead.insert(bits != 0 ? inst.link() : opener);
    return;
  }
  Value chosen;
  for (Value arm = inst.link(); body[arm].op == Op::case_; arm = body[arm].link()) {
    const CaseLabelsInfo& labels = module.case_labels[CaseLabels(body[arm].detail())];
    if (std::ranges::count(labels.values, bits) != 0 || (labels.is_default && !chosen)) chosen = arm;
  }
  bool is_live = false;
  for (Value arm = inst.link(); body[arm].op == Op::case_; arm = body[arm].link()) {
    is_live = arm == chosen || (is_live && body[body.terminator_before(arm)].op == Op::fallthrough);
    if (!is_live) dead.insert(arm);
  }
}

class MissedPlaces {
 public:
  void add(const Module& module, FunctionId function, const Inst& inst) {
    if (const SourceLine line = source_line(module, inst.origin); line.number != 0) {
      lines_.insert(line);
    } else {
      ++without_lines_[name_in(module.functions[function].annotations)];
    }
  }

  std::string describe() const {
    std::vector<std::string> places;
    for (auto first = lines_.begin(); first != lines_.end();) {
      auto last = first;
      while (std::next(last) != lines_.end() && *std::next(last) == SourceLine{first->file, last->number + 1})
        ++last;
      const bool starts_file = first == lines_.begin() || std::prev(first)->file != first->file;
      places.push_back(format("{}{}{}", starts_file ? first->file + ":" : "", first->number,
                              last != first ? format("-{}", last->number) : ""));
      first = std::next(last);
    }
    // Where a module has lines, the few instructions without one lie beside those that are listed.
    for (auto entry = without_lines_.begin(); lines_.empty() && entry != without_lines_.end(); ++entry) {
      const auto& [name, count] = *entry;
      // Compilers append the types of the parameters.
      places.push_back(
          format("{} in {}", count, name.empty() ? "code without a name" : name.substr(0, name.find('('))));
    }
    std::string text;
    for (size_t i = 0; i < std::min(places.size(), kMostPlacesShown); ++i)
      text += (i == 0 ? "" : ", ") + places[i];
    if (places.size() > kMostPlacesShown)
      text += format(" and {} more places", places.size() - kMostPlacesShown);
    return text;
  }

 private:
  std::set<SourceLine> lines_;
  std::map<std::string, uint32_t> without_lines_;
};

}  // namespace

void Coverage::add(std::span<const Trace> traces) {
  for (const Trace& trace : traces) {
    for (const auto& [function, visits] : trace.visits) {
      std::vector<uint8_t>& reached = reached_.try_emplace(function, visits.size()).first->second;
      for (size_t i = 0; i < visits.size(); ++i) reached[i] |= visits[i];
    }
  }
}

bool Coverage::has_reached(FunctionId function, Value value) const {
  const auto reached = reached_.find(function);
  return reached != reached_.end() && reached->second[value.index] != 0;
}

bool Coverage::has_entered(FunctionId function, Value marker) const {
  Value first = marker.next();
  while (!program_.plan(function).slots[first].runs_in_place) first = first.next();
  return has_reached(function, first);
}

// A floating value runs early, so it counts with the next instruction that runs in its place.
Reach Coverage::measure() const {
  const Module& module = program_.module();
  Reach reach;
  MissedPlaces missed;
  std::set<FunctionId> seen;
  std::vector<FunctionId> pending;
  for (const auto& [name, start] : program_.starts()) pending.push_back(start.function);
  while (!pending.empty()) {
    const FunctionId function = pending.back();
    pending.pop_back();
    if (!seen.insert(function).second) continue;
    const Body& body = module.functions[function].body;
    std::set<Value> dead;
    std::vector<Value> waiting;
    for (Value value(0); value.index < body.size(); value = value.next()) {
      const Inst& inst = body[value];
      if (counts(module, inst)) waiting.push_back(value);
      if (!program_.plan(function).slots[value].runs_in_place) continue;
      reach.instructions += waiting.size();
      if (has_reached(function, value)) {
        reach.reached += waiting.size();
      } else {
        for (const Value unreached : waiting) missed.add(module, function, body[unreached]);
      }
      waiting.clear();
      if (inst.op == Op::call) pending.push_back(inst.callee());
      note_dead_arms(module, body, value, dead);
      if (dead.contains(value)) value = inst.link().previous();
    }
  }
  reach.missed = missed.describe();
  return reach;
}

}  // namespace satura::check
