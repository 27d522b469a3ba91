#include "passes/merge_branches.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "ir/cloner.h"

namespace satura {
namespace {

// What may run for invocations that used to skip it, in the units of the op table.
constexpr uint32_t kMostSpeculated = 12 * kAlu;
constexpr uint32_t kMostCopiedValues = 2;

enum class Shape : uint8_t { nested, both_leave, same_condition };

struct Merge {
  Shape shape;
  If first, second;
  // The arm of each that is taken when the other is not looked at; with the same condition, those that go
  // together.
  size_t first_arm, second_arm;
};

class Finder {
 public:
  Finder(const Module& module, const Body& body) : module_(module), body_(body), exit_count_(body.size()) {
    for (const Value value : body.landmarks()) {
      if (body[value].op == Op::exit) ++exit_count_[body[value].link()];
    }
  }

  // By the opener of their first branch. No branch is in two.
  std::map<Value, Merge> run() {
    std::map<Value, Merge> merges;
    for (const Value value : body_.landmarks()) {
      if (!is_plain_branch(value)) continue;
      const If first(body_, value);
      std::optional<Merge> merge = find_nested(first);
      if (!merge) merge = find_sequence(first);
      if (!merge) continue;
      exit_count_[merge->second.opener] = kTaken;
      merges.emplace(value, *merge);
    }
    return merges;
  }

 private:
  static constexpr uint32_t kTaken = ~uint32_t{0};

  bool goes_on(const If& branch, size_t arm) const {
    return body_[branch.arms[arm].terminator].op == Op::exit &&
           body_[branch.arms[arm].terminator].link() == branch.opener;
  }

  // Without hints, and left only from the ends of its arms.
  bool is_plain_branch(Value opener) const {
    if (body_[opener].op != Op::if_ || body_[opener].detail() != 0 || exit_count_[opener] == 0) return false;
    const If branch(body_, opener);
    return exit_count_[opener] == (goes_on(branch, 0) ? 1U : 0U) + (goes_on(branch, 1) ? 1U : 0U);
  }

  bool is_empty(const If& branch, size_t arm) const {
    return first_pinned_after(body_, branch.arms[arm].marker) == branch.arms[arm].terminator;
  }

  bool is_cheap(Value first, Value past) const {
    uint32_t cost = 0;
    for (const Value value : HandleRange(first, past)) {
      const Inst& inst = body_[value];
      if (is_arithmetic(inst.op)) cost += info(inst.op).cost * module_.types[body_[inst.arg(0)].type].lanes;
      if (inst.op == Op::carried) cost += kSlow * 4;
    }
    return cost <= kMostSpeculated;
  }

  std::optional<Merge> find_nested(const If& outer) const {
    if (!goes_on(outer, 0) || !goes_on(outer, 1)) return std::nullopt;
    for (const size_t skip : {1, 0}) {
      const Value opener = first_pinned_after(body_, outer.arms[1 - skip].marker);
      if (!is_empty(outer, skip) || !is_plain_branch(opener)) continue;
      const If inner(body_, opener);
      if (first_pinned_after(body_, inner.end) != outer.arms[1 - skip].terminator ||
          !is_cheap(outer.arms[1 - skip].marker, opener))
        continue;
      for (const size_t inner_skip : {1, 0}) {
        const Merge merge{Shape::nested, outer, inner, skip, inner_skip};
        if (goes_on(inner, inner_skip) && is_empty(inner, inner_skip) && skips_agree(merge)) return merge;
      }
    }
    return std::nullopt;
  }

  // Whether the outer results are the same by either of the two empty arms.
  bool skips_agree(const Merge& merge) const {
    const Value inner_skip = merge.second.arms[merge.second_arm].terminator;
    const auto by_inner_skip = [&](Value value) {
      const bool is_result = value > merge.second.end && value < body_.params(merge.second.end).past();
      return is_result ? arg_for(body_, inner_skip, value) : value;
    };
    return std::ranges::equal(body_[merge.first.arms[1 - merge.first_arm].terminator].args(),
                              body_[merge.first.arms[merge.first_arm].terminator].args(), {}, by_inner_skip);
  }

  std::optional<Merge> find_sequence(const If& first) const {
    const Value opener = first_pinned_after(body_, first.end);
    if (!is_plain_branch(opener)) return std::nullopt;
    const If second(body_, opener);
    if (goes_on(first, 0) && goes_on(first, 1)) return find_same_condition(first, second);

    // A loop's exits stay apart, since drivers find its trip count by them.
    const size_t leave = goes_on(first, 0) ? 1 : 0;
    const Inst& way_out = body_[first.arms[leave].terminator];
    if (way_out.op != Op::return_ && way_out.op != Op::discard && way_out.op != Op::halt) return std::nullopt;
    if (!is_empty(first, 0) || !is_empty(first, 1) || !is_cheap(first.end, opener)) return std::nullopt;
    for (const size_t arm : {0, 1}) {
      const Inst& other = body_[second.arms[arm].terminator];
      if (other.op == way_out.op && other.imm == way_out.imm &&
          std::ranges::equal(other.args(), way_out.args()) && is_empty(second, arm)) {
        return Merge{Shape::both_leave, first, second, leave, arm};
      }
    }
    return std::nullopt;
  }

  bool reads_neighbours(const If& branch) const {
    const std::span<const Value> landmarks = body_.landmarks();
    return std::any_of(
        std::ranges::lower_bound(landmarks, branch.opener), std::ranges::lower_bound(landmarks, branch.end),
        [&](Value value) { return module_.declared_effects(body_[value]).has(effect::kReadsNeighbours); });
  }

  std::optional<Merge> find_same_condition(const If& first, const If& second) const {
    const Value a = first.condition;
    const Value b = second.condition;
    const auto negates = [&](Value x, Value y) { return body_[x].op == Op::bnot && body_[x].arg(0) == y; };
    if (a != b && !negates(a, b) && !negates(b, a)) return std::nullopt;

    // The first's results, and what stands between the two, would come to be computed in one arm, where the
    // neighbours of a derivative in the second may not be.
    bool has_values_between = false;
    for (const Value value : HandleRange(first.end.next(), second.opener))
      has_values_between = has_values_between || (body_[value].op != Op::nop && !is_leaf(body_[value].op));
    if (has_values_between && reads_neighbours(second)) return std::nullopt;

    // What stands between them and uses the first one's results is computed in both arms.
    Values copied;
    const HandleRange<Value> results = body_.params(first.end);
    const auto is_copied = [&](Value arg) {
      return (arg > first.end && arg < results.past()) || std::ranges::count(copied, arg) != 0;
    };
    for (const Value value : HandleRange(results.past(), second.opener)) {
      if (std::ranges::any_of(body_[value].args(), is_copied)) copied.push_back(value);
      if (copied.size() > kMostCopiedValues) return std::nullopt;
    }
    return Merge{Shape::same_condition, first, second, 0, a == b ? 0U : 1U};
  }

  const Module& module_;
  const Body& body_;
  Table<Value, uint32_t> exit_count_;
};

class Rebuilder {
 public:
  Rebuilder(Module& module, const Body& old, const std::map<Value, Merge>& merges)
      : module_(module), old_(old), merges_(merges), body_(old.size()), cloner_(old, body_) {}

  Body run() {
    for (Value at(0); at != old_.values().past();) at = step(at);
    return std::move(body_);
  }

 private:
  Value step(Value at) {
    if (old_[at].op == Op::if_) {
      if (const auto merge = merges_.find(at); merge != merges_.end()) return start(merge->second);
    }
    const Value next = open_.empty()                                  ? Value()
                       : open_.back()->shape == Shape::same_condition ? step_in_sequence(*open_.back(), at)
                                                                      : step_to_second(*open_.back(), at);
    if (next) return next;
    cloner_.copy(at);
    return at.next();
  }

  Value start(const Merge& merge) {
    open_.push_back(&merge);
    if (merge.shape != Shape::same_condition) return merge.first.arms[1 - merge.first_arm].marker.next();
    cloner_.copy(merge.first.opener);
    return merge.first.opener.next();
  }

  // The first branch is gone, and the second takes over its condition. None for any other instruction.
  Value step_to_second(const Merge& merge, Value at) {
    if (at == merge.first.arms[1 - merge.first_arm].terminator) {
      cloner_.bind(old_.params(merge.first.end), cloner_.args(old_[at]));
      if (merge.shape == Shape::nested) open_.pop_back();
      return old_.params(merge.first.end).past();
    }
    if (at != merge.second.opener) return {};
    // A select, since the second condition may be undefined where it was not looked at.
    const Type boolean = module_.types.boolean();
    std::array args = {cloner_(merge.first.condition), cloner_(old_[at].arg(0)),
                       add_number(module_, body_, boolean, merge.second_arm == 0 ? 1 : 0)};
    if (merge.first_arm == 0) std::swap(args[1], args[2]);
    const Value condition = body_.add({.op = Op::select, .type = boolean, .origin = old_[at].origin}, args);
    cloner_.bind(at, body_.add(old_[at], {condition}));
    if (merge.shape == Shape::both_leave) open_.pop_back();
    return at.next();
  }

  // Each arm of the first branch goes on into its arm of the second.
  Value step_in_sequence(const Merge& merge, Value at) {
    const HandleRange<Value> first_results = old_.params(merge.first.end);
    for (const size_t arm : {0, 1}) {
      const size_t second_arm = arm ^ merge.second_arm;
      if (at == merge.first.arms[arm].terminator) {
        cloner_.bind(first_results, cloner_.args(old_[at]));
        return merge.second.arms[second_arm].marker.next();
      }
      if (at != merge.second.arms[second_arm].terminator) continue;
      if (old_[at].op == Op::exit && old_[at].link() == merge.second.opener) {
        Values args;
        for (const Value result : first_results) args.push_back(cloner_(result));
        for (const Value arg : old_[at].args()) args.push_back(cloner_(arg));
        body_.add({.op = Op::exit, .imm = cloner_(merge.first.opener).index, .origin = old_[at].origin},
                  args);
      } else {
        cloner_.copy(at);
      }
      cloner_.forget({first_results.past(), merge.second.end});
      if (arm == 0) return merge.first.arms[1].marker;
      open_.pop_back();
      cloner_.copy(merge.first.end);
      for (const Value result : first_results) cloner_.copy(result);
      return merge.second.end.next();
    }
    return {};
  }

  Module& module_;
  const Body& old_;
  const std::map<Value, Merge>& merges_;
  Body body_;
  Cloner cloner_;
  std::vector<const Merge*> open_;
};

}  // namespace

bool merge_branches(Module& module, Function& function) {
  const std::map<Value, Merge> merges = Finder(module, function.body).run();
  if (merges.empty()) return false;
  function.body = Rebuilder(module, function.body, merges).run();
  return true;
}

}  // namespace satura
