// Which nodes of the e-graph may stand for each other: a union-find that keeps congruence and facts.
//
// Merges wait for `rebuild`, so classes hold still while patterns are matched. A node whose operand has got
// another leader is built again on that leader, and is then *stale*: patterns pass it by. A way to an
// older node, with none back, is a *reduction*: the users are built again on that node too, and get a way.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "egraph/graph.h"

namespace satura {

class Classes {
 public:
  // A node that the ways lead to, and the latest way on the path to it.
  struct Form {
    Value node;
    WayId latest;
    bool is_equal = true;
  };

  explicit Classes(Graph& graph) : graph_(graph), nodes_(graph.body().size()) {}

  // A leaf if the class has one, and otherwise its oldest member.
  Value leader(Value node) const {
    while (nodes_.contains(node) && nodes_[node].leader) node = nodes_[node].leader;
    return node;
  }
  bool is_stale(Value node) const { return nodes_.contains(node) && nodes_[node].is_stale; }

  // Appends the node itself, and all that its ways lead to, the nearest first.
  void collect_forms(Value node, std::vector<Form>& forms);
  // The nearest to `b` of the forms that both lead to, as each of them reaches it.
  std::optional<std::pair<Form, Form>> common_form(Value a, Value b);

  // Gives the node a way to `other`. They will share a class if they are equal, or if there is a way back.
  // Returns whether the way is new.
  bool add(Value node, Value other, bool is_equal, const Derivation& derivation);
  // Restores congruence, or stops when the graph has `node_limit` nodes.
  void rebuild(size_t node_limit);

  // As of the last `rebuild`. `visit` must add no node.
  template <class Visit>
  void for_each_user(Value node, Visit visit) const {
    for (UseId use = nodes_.contains(node) ? nodes_[node].last_use : UseId(); use; use = uses_[use].earlier) {
      if (!nodes_[uses_[use].user].is_stale) visit(uses_[use].user);
    }
  }
  // The nodes of whose operands more is known than before.
  std::vector<Value> take_informed() { return std::exchange(informed_, {}); }

  uint64_t visits() const { return visits_; }

 private:
  using UseId = Handle<struct UseTag>;
  struct Use {
    Value user;
    UseId earlier;
  };

  struct Node {
    Value leader;  // None if it leads.
    UseId last_use;
    uint32_t epoch = 0;
    bool is_stale = false;
  };

  bool may_share_class(Value node, Value other) const;
  bool leads_to(Value node, Value other);
  void list_uses(Value user);
  void merge(Value a, Value b);
  void spread_facts(Value narrowed);
  template <class Replaced>
  bool build_again(Value node, bool is_equal, Replaced replaced);
  void repair(Value node);
  void reduce_users(Value node, Value other);

  Graph& graph_;
  Table<Value, Node> nodes_;
  Table<UseId, Use> uses_;
  Value first_unlisted_{0};
  std::vector<std::pair<Value, Value>> merges_, reductions_;
  std::vector<Value> repairs_, informed_;
  std::vector<Form> scratch_;
  uint32_t epoch_ = 0;
  uint64_t visits_ = 0;
};

}  // namespace satura
