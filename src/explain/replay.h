// Finds the chain of steps behind a choice of the search, by exploring again with some steps alone.
//
// A way records the step that made it, but not the ways that this step looked through, nor the rules that
// tidied what it built. Those show when they are taken away.
#pragma once

#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "egraph/search.h"

namespace satura {

class Replay {
 public:
  using Names = std::vector<std::string_view>;

  // `nodes` are the instructions of the function that took a way.
  Replay(const Search& search, std::vector<Value> nodes);

  // Whether these rules and generators alone lead from the node to its chosen form.
  bool arrives(Names names, Value node);
  // First the steps that open the expression up, then those whose ways were taken, then those that tidied.
  Names chain_of(Value node);
  // The form that a node of the search's own making ends with.
  Value stand_in(Value node) const;

 private:
  std::set<Value> explore_with(const Names* names);
  Names taken_by(Value node) const;

  const Search& search_;
  std::vector<Value> nodes_;
  Names all_;  // Every step that fired.
  std::map<Names, std::set<Value>> arrivals_;
};

}  // namespace satura
