#include "passes/merge_branches.h"

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "passes/cloner.h"

namespace satura {
namespace {

// What may run for invocations that used to skip it, in the units of the op table.
constexpr uint32_t kMostSpeculated = 12 * kAlu;
constexpr uint32_t kMostCopiedValues = 2;

// An `if`. Arm 0 runs when the condition is true.
struct Branch {
  Branch(const Body& body, Value opener)
      : markers{opener, body[opener].link(), body[body[opener].link()].link()} {
    for (const size_t arm : {0, 1}) last[arm] = body.terminator_before(markers[arm + 1]);
  }
  Value opener() const { return markers[0]; }
  Value end() const { return markers[2]; }

  std::array<Value, 3> markers;
  std::array<Value, 2> last;
};

enum class Shape : uint8_t { nested, both_leave, same_condition };

struct Merge {
  Shape shape;
  Branch first, second;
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
      const Branch first(body_, value);
      std::optional<Merge> merge = find_nested(first);
      if (!merge) merge = find_sequence(first);
      if (!merge) continue;
      exit_count_[merge->second.opener()] = kTaken;
      merges.emplace(value, *merge);
    }
    return merges;
  }

 private:
  static constexpr uint32_t kTaken = ~uint32_t{0};

  bool goes_on(const Branch& branch, size_t arm) const {
    return body_[branch.last[arm]].op == Op::exit && body_[branch.last[arm]].link() == branch.opener();
  }

  // Without hints, and left only from the ends of its arms.
  bool is_plain_branch(Value opener) const {
    if (body_[opener].op != Op::if_ || body_[opener].detail() != 0 || exit_count_[opener] == 0) return false;
    const Branch branch(body_, opener);
    return exit_count_[opener] == (goes_on(branch, 0) ? 1U : 0U) + (goes_on(branch, 1) ? 1U : 0U);
  }

  Value next_pinned(Value marker) const {
    Value value = body_.params(marker).past();
    while (!body_[value].is_pinned()) value = value.next();
    return value;
  }

  bool is_empty(const Branch& branch, size_t arm) const {
    return next_pinned(branch.markers[arm]) == branch.last[arm];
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

  std::optional<Merge> find_nested(const Branch& outer) const {
    if (!goes_on(outer, 0) || !goes_on(outer, 1)) return std::nullopt;
    for (const size_t skip : {1, 0}) {
      const Value opener = next_pinned(outer.markers[1 - skip]);
      if (!is_empty(outer, skip) || !is_plain_branch(opener)) continue;
      const Branch inner(body_, opener);
      if (next_pinned(inner.end()) != outer.last[1 - skip] || !is_cheap(outer.markers[1 - skip], opener))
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
    const Inst& inner_skip = body_[merge.second.last[merge.second_arm]];
    const auto by_inner_skip = [&](Value value) {
      const uint32_t position = value.index - merge.second.end().index - 1;
      return position < inner_skip.arg_count ? inner_skip.arg(position) : value;
    };
    return std::ranges::equal(body_[merge.first.last[1 - merge.first_arm]].args(),
                              body_[merge.first.last[merge.first_arm]].args(), {}, by_inner_skip);
  }

  std::optional<Merge> find_sequence(const Branch& first) const {
    const Value opener = next_pinned(first.end());
    if (!is_plain_branch(opener)) return std::nullopt;
    const Branch second(body_, opener);
    if (goes_on(first, 0) && goes_on(first, 1)) return find_same_condition(first, second);

    // A loop's exits stay apart, since drivers find its trip count by them.
    const size_t leave = goes_on(first, 0) ? 1 : 0;
    const Inst& way_out = body_[first.last[leave]];
    if (way_out.op != Op::return_ && way_out.op != Op::discard && way_out.op != Op::halt) return std::nullopt;
    if (!is_empty(first, 0) || !is_empty(first, 1) || !is_cheap(first.end(), opener)) return std::nullopt;
    for (const size_t arm : {0, 1}) {
      const Inst& other = body_[second.last[arm]];
      if (other.op == way_out.op && other.imm == way_out.imm &&
          std::ranges::equal(other.args(), way_out.args()) && is_empty(second, arm)) {
        return Merge{Shape::both_leave, first, second, leave, arm};
      }
    }
    return std::nullopt;
  }

  std::optional<Merge> find_same_condition(const Branch& first, const Branch& second) const {
    const Value a = body_[first.opener()].arg(0);
    const Value b = body_[second.opener()].arg(0);
    const auto negates = [&](Value x, Value y) { return body_[x].op == Op::bnot && body_[x].arg(0) == y; };
    if (a != b && !negates(a, b) && !negates(b, a)) return std::nullopt;

    // What stands between them and uses the first one's results is computed in both arms.
    Values copied;
    const HandleRange<Value> results = body_.params(first.end());
    const auto is_copied = [&](Value arg) {
      return (arg > first.end() && arg < results.past()) || std::ranges::count(copied, arg) != 0;
    };
    for (const Value value : HandleRange(results.past(), second.opener())) {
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
    if (merge.shape != Shape::same_condition) return merge.first.markers[1 - merge.first_arm].next();
    cloner_.copy(merge.first.opener());
    return merge.first.opener().next();
  }

  // The first branch is gone, and the second takes over its condition. None for any other instruction.
  Value step_to_second(const Merge& merge, Value at) {
    if (at == merge.first.last[1 - merge.first_arm]) {
      cloner_.bind(old_.params(merge.first.end()), cloner_.args(old_[at]));
      if (merge.shape == Shape::nested) open_.pop_back();
      return old_.params(merge.first.end()).past();
    }
    if (at != merge.second.opener()) return {};
    // A select, since the second condition may be undefined where it was not looked at.
    const Type boolean = module_.types.boolean();
    std::array args = {cloner_(old_[merge.first.opener()].arg(0)), cloner_(old_[at].arg(0)),
                       add_number(module_, body_, boolean, merge.second_arm == 0 ? 1 : 0)};
    if (merge.first_arm == 0) std::swap(args[1], args[2]);
    const Value condition = body_.add({.op = Op::select, .type = boolean, .origin = old_[at].origin}, args);
    cloner_.bind(at, body_.add(old_[at], {condition}));
    if (merge.shape == Shape::both_leave) open_.pop_back();
    return at.next();
  }

  // Each arm of the first branch goes on into its arm of the second.
  Value step_in_sequence(const Merge& merge, Value at) {
    const HandleRange<Value> first_results = old_.params(merge.first.end());
    for (const size_t arm : {0, 1}) {
      const size_t second_arm = arm ^ merge.second_arm;
      if (at == merge.first.last[arm]) {
        cloner_.bind(first_results, cloner_.args(old_[at]));
        return merge.second.markers[second_arm].next();
      }
      if (at != merge.second.last[second_arm]) continue;
      if (old_[at].op == Op::exit && old_[at].link() == merge.second.opener()) {
        Values args;
        for (const Value result : first_results) args.push_back(cloner_(result));
        for (const Value arg : old_[at].args()) args.push_back(cloner_(arg));
        body_.add({.op = Op::exit, .imm = cloner_(merge.first.opener()).index, .origin = old_[at].origin},
                  args);
      } else {
        cloner_.copy(at);
      }
      cloner_.forget({first_results.past(), merge.second.end()});
      if (arm == 0) return merge.first.markers[1];
      open_.pop_back();
      cloner_.copy(merge.first.end());
      for (const Value result : first_results) cloner_.copy(result);
      return merge.second.end().next();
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
