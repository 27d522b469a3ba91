// Memory as a term: a chain of writes, which ends in a state of which nothing is known.
#pragma once

#include <map>
#include <set>
#include <tuple>

#include "refine/graph.h"

namespace satura::refine {

// An object is a token whose first argument, if it has any, is the object that it is a part of.
struct Place {
  auto operator<=>(const Place&) const = default;

  Term object, offset;
};

class Memory {
 public:
  explicit Memory(Graph& graph) : graph_(graph), terms_(graph.terms) {}

  // No other object overlaps it. Any two without this may.
  void set_apart(Term object) { apart_.insert(object); }

  // `state` is none for memory that never changes.
  Lane load(Term state, Place place, Format format);
  Term store(Term state, Place place, Term observed);

 private:
  enum class Overlap : uint8_t { none, exact, unknown };

  Overlap overlap(const Node& write, Place place, Format format) const;
  Format written_format(const Node& write) const { return terms_[terms_[write.args[3]].args[0]].format; }
  Term root_of(Term object) const;

  Graph& graph_;
  Terms& terms_;
  std::set<Term> apart_;
  std::map<std::tuple<Term, Place, Sort, uint8_t>, Lane> loads_;  // From choices.
};

}  // namespace satura::refine
