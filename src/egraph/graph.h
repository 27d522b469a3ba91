// The e-graph. Its nodes are the instructions of a function and those that the search appends to them. A
// node's *ways* are the other nodes that may stand in its place.
//
// A rewrite is a licence, and adds a way in one direction, so no chain of them can make 0 equal 1. Only nodes
// with the same bits get a way back too. Each way records how it came about.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "egraph/focus.h"
#include "egraph/saturate.h"
#include "simplify/builder.h"

namespace satura {

using WayId = Handle<struct WayTag>;

// A step has read `form` in the place of `node`, whose ways lead to it.
struct Detour {
  Value node, form;
};

struct Derivation {
  std::string_view source;  // A rule, a generator or `kCongruence`.
  std::span<const Detour> detours;
  size_t first_rewrite = 0;  // In the rulebook's history. Those since have tidied what was built.
};
constexpr std::string_view kCongruence = "congruence";

struct Way {
  Value from, node;
  WayId next, earlier_to;  // With the same `from`, and with the same `node`.
  std::string_view source;
  uint32_t first_detour = 0, past_detour = 0, first_rewrite = 0, past_rewrite = 0;
  bool is_equal = false;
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
  const SaturateOptions& options() const { return options_; }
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

  // The latest pinned value that it depends on, if any.
  Value anchor(Value node) const { return set_.anchor(node); }

  // `other` must depend on no pinned value that `node` does not depend on. Returns whether the way is new.
  bool offer(Value node, Value other, const Derivation& derivation, bool is_equal = false);

  bool has_ways() const { return ways_.size() > 0; }
  // Ways are numbered as they come.
  WayId next_way() const { return ways_.keys().past(); }
  WayId first_way(Value node) const { return links_.contains(node) ? links_[node].first_from : WayId(); }
  WayId last_way_to(Value node) const { return links_.contains(node) ? links_[node].last_to : WayId(); }
  const Way& operator[](WayId way) const { return ways_[way]; }
  std::span<const Detour> detours(WayId way) const {
    return std::span(detours_).first(ways_[way].past_detour).subspan(ways_[way].first_detour);
  }
  std::span<const Rule* const> rewrites(WayId way) const {
    return rules().history().first(ways_[way].past_rewrite).subspan(ways_[way].first_rewrite);
  }

 private:
  struct Links {
    WayId first_from, last_to;
  };

  struct Original {
    Value last_user;
    uint32_t arrival = 0;
    uint8_t users = 0, loop_depth = 0;
  };

  Body& body_;
  const Focus& focus_;
  const SaturateOptions& options_;
  Builder builder_;
  InstructionSet& set_;
  Value first_new_;
  Table<Value, Original> originals_;
  Table<Value, Links> links_;
  Table<WayId, Way> ways_;
  std::vector<Detour> detours_;
};

}  // namespace satura
