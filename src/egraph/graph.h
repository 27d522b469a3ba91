// The e-graph. Its nodes are the instructions of a function and those that the search appends to them. A
// node's *ways* are the other nodes that may stand in its place.
//
// Only nodes with the same bits join a class, in which each is a way of the others. Any other rewrite is a
// licence, and adds a way in one direction: no chain of them can make 0 equal 1.
#pragma once

#include <string_view>
#include <vector>

#include "egraph/focus.h"
#include "egraph/saturate.h"
#include "simplify/builder.h"

namespace satura {

using WayId = Handle<struct WayTag>;

struct Way {
  Value node;
  bool is_equal = false;
  std::string_view source;  // The rule or generator that found it.
  WayId next;
};

class Graph {
 public:
  // Leaves the body fit only for `write_back`.
  Graph(Module& module, Body& body, const Focus& focus, Rulebook& rules, const SaturateOptions& options);

  Module& module() const { return builder_.module(); }
  const Body& body() const { return body_; }
  Builder& builder() { return builder_; }
  Rulebook& rules() const { return builder_.rules(); }
  const Licence& licence() const { return builder_.licence(); }
  const Focus& focus() const { return focus_; }
  const Inst& operator[](Value node) const { return body_[node]; }
  const TypeInfo& type_of(Value node) const { return builder_.type_of(node); }

  HandleRange<Value> originals() const { return {Value(0), first_new_}; }
  bool is_original(Value node) const { return node < first_new_; }
  bool is_computed(Value node) const { return satura::is_computed(module(), body_, node); }
  // Of the instructions in focus, up to 255. A new node has none.
  uint32_t users(Value node) const { return is_original(node) ? originals_[node].users : 0; }
  bool is_shared(Value node) const { return users(node) > 1; }
  Value only_user(Value node) const { return users(node) == 1 ? originals_[node].last_user : Value(); }
  // How many loops it changes in.
  uint32_t loop_depth(Value node) const;

  // The lanes that samples and loads have brought in by the time it can be computed.
  uint32_t arrival(Value node) const {
    const Value pinned = anchor(node);
    return pinned && is_original(pinned) ? originals_[pinned].arrival : 0;
  }

  // `other` must depend on no pinned value that `node` does not depend on.
  void offer(Value node, Value other, std::string_view source);
  // For nodes with the same bits.
  void join(Value node, Value other, std::string_view source);

  bool has_ways() const { return ways_.size() > 0; }
  WayId first_way(Value node) const { return classes_.contains(node) ? classes_[node].first_way : WayId(); }
  const Way& operator[](WayId way) const { return ways_[way]; }

  // What the matcher asks.
  Value canonical(Value node) const {
    while (classes_.contains(node) && classes_[node].leader) node = classes_[node].leader;
    return node;
  }
  Signature signature(Value node) const {
    return signature_of(body_[node].op) | (classes_.contains(node) ? classes_[node].signature : 0);
  }
  template <class Visit>
  bool any_way(Value node, Visit visit) const {  // NOLINT(misc-no-recursion): as deep as the pattern.
    if (visit(node, true)) return true;
    for (WayId way = first_way(node); way; way = ways_[way].next) {
      if (visit(ways_[way].node, ways_[way].is_equal)) return true;
    }
    return false;
  }

 private:
  struct Class {
    Value leader;  // An older member, if there is one.
    WayId first_way;
    Signature signature = 0;
  };

  struct Original {
    Value last_user;
    uint32_t arrival = 0;
    uint8_t users = 0, loop_depth = 0;
  };

  bool admits(std::string_view source) const { return !options_.admits || options_.admits(source); }
  void add_way(Value node, Way way);
  Value anchor(Value node) const { return set_.anchor(node); }

  Body& body_;
  const Focus& focus_;
  const SaturateOptions& options_;
  Builder builder_;
  InstructionSet& set_;
  Value first_new_;
  Table<Value, Original> originals_;
  Table<Value, Class> classes_;
  Table<WayId, Way> ways_;
};

}  // namespace satura
