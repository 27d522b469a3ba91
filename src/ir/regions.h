// Views of a body's constructs, and the ways to walk them. function.h shows how they are laid out.
#pragma once

#include <algorithm>
#include <array>

#include "ir/function.h"

namespace satura {

// The code from one marker of a construct to the next.
struct Region {
  Region(const Body& body, Value opening_marker)
      : marker(opening_marker), terminator(body.terminator_before(body[opening_marker].link())) {}

  Value marker, terminator;
};

struct If {
  If(const Body& body, Value if_marker)
      : opener(if_marker),
        end(body.end_of(if_marker)),
        condition(body[if_marker].arg(0)),
        arms{Region(body, if_marker), Region(body, body[if_marker].link())} {}

  Value opener, end, condition;
  std::array<Region, 2> arms;  // The first runs when the condition is true.
};

struct Loop {
  Loop(const Body& body, Value loop_marker)
      : opener(loop_marker), end(body[loop_marker].link()), repeat(body.terminator_before(end)) {
    if (body[repeat].op != Op::repeat) repeat = {};
  }

  Value opener, end;
  Value repeat;  // None if the loop's region ends in another way.
};

class Switch {
 public:
  // Goes through the `case` markers.
  struct Iterator {
    Value operator*() const { return marker; }
    void operator++() { marker = (*body)[marker].link(); }
    bool operator==(const Iterator&) const = default;

    const Body* body;
    Value marker;
  };
  struct Cases {
    Iterator begin() const { return first; }
    Iterator end() const { return past; }

    Iterator first, past;
  };

  Switch(const Body& body, Value switch_marker)
      : end(body.end_of(switch_marker)),
        selector(body[switch_marker].arg(0)),
        cases{{&body, body[switch_marker].link()}, {&body, end}} {}

  Value end, selector;
  Cases cases;
};

// The first pinned instruction after a marker and its params.
inline Value first_pinned_after(const Body& body, Value marker) {
  Value value = body.params(marker).past();
  while (!body[value].is_pinned()) value = value.next();
  return value;
}

// The params that take the arguments of an edge. Empty for any other instruction.
HandleRange<Value> edge_params(const Body& body, Value edge);

// What an edge passes to one of the params that it leads to.
Value arg_for(const Body& body, Value edge, Value param);

// Calls `visit(operand, receiver)` for each operand. An edge's is received by a param, any other by `user`.
template <class Visit>
void for_each_operand(const Body& body, Value user, Visit visit) {
  const Inst& inst = body[user];
  if (!has(inst.op, kEdge)) {
    for (const Value arg : inst.args()) visit(arg, user);
  } else if (inst.arg_count != 0) {
    const HandleRange<Value> params = edge_params(body, user);
    for (size_t i = 0; i < params.size(); ++i) visit(inst.arg(i), params[i]);
  }
}

// Calls `visit(region)` for each region but the function's own, in the order in which they open.
template <class Visit>
void for_each_region(const Body& body, Visit visit) {
  for (const Value marker : body.landmarks()) {
    const Op op = body[marker].op;
    if (has(op, kOpens | kArm) && op != Op::switch_) visit(Region(body, marker));
  }
}

// The constructs that are open at some point of a forward walk, each with the walk's own `State`.
template <class State>
class OpenConstructs {
 public:
  struct Entry : State {
    Value opener;
    Value marker;  // Of its current region.
  };

  // The outermost entry stands for the function, and has no markers.
  OpenConstructs() : entries_(1) {}

  Entry& open(Value opener, State state = {}) {
    return entries_.emplace_back(Entry{std::move(state), opener, opener});
  }
  Entry close() {
    Entry closed = std::move(entries_.back());
    entries_.pop_back();
    return closed;
  }
  // Opens, moves on or closes, if the instruction is a marker.
  void follow(const Body& body, Value value) {
    const Op op = body[value].op;
    if (has(op, kOpens)) open(value);
    if (has(op, kArm)) innermost().marker = value;
    if (op == Op::end) entries_.pop_back();
  }

  size_t depth() const { return entries_.size() - 1; }
  Entry& operator[](size_t depth) { return entries_[depth]; }
  const Entry& operator[](size_t depth) const { return entries_[depth]; }
  Entry& innermost() { return entries_.back(); }
  const Entry& innermost() const { return entries_.back(); }
  size_t depth_of(Value opener) const {
    return std::ranges::lower_bound(entries_.begin() + 1, entries_.end(), opener, {}, &Entry::opener) -
           entries_.begin();
  }
  Entry& find(Value opener) { return entries_[depth_of(opener)]; }

 private:
  std::vector<Entry> entries_;
};

// Where each instruction stands in the tree of regions. A region goes by its opening marker, and the
// function's own by none.
class RegionTree {
 public:
  explicit RegionTree(const Body& body);

  // A construct's markers lie in the region around it.
  Value region(Value value) const { return nodes_[value].region; }
  // The innermost loop around it, or none.
  Value loop(Value value) const { return nodes_[value].loop; }
  // The first marker of a marker's construct.
  Value opener(Value marker) const { return nodes_[marker].opener; }

  // At any depth.
  bool holds(Value region, Value value) const {
    return !region || (region < value && value < (*body_)[region].link());
  }
  // Whether `later` can be reached only by way of `earlier`.
  bool dominates(Value earlier, Value later) const {
    return earlier < later && holds(region(earlier), later);
  }

 private:
  struct Node {
    Value region, loop, opener;
  };

  const Body* body_;
  Table<Value, Node> nodes_;
};

}  // namespace satura
