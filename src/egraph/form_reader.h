// Shows the matcher each form of a class, and of all that its ways lead to, and remembers which it is
// reading.
#pragma once

#include <algorithm>
#include <vector>

#include "egraph/classes.h"

namespace satura {

class FormReader {
 public:
  // A form that is read for an op of the pattern.
  struct Reading {
    Value node;
    Classes::Form form;
  };

  FormReader(const Graph& graph, Classes& classes, uint64_t most_visits)
      : graph_(graph), classes_(classes), most_visits_(most_visits) {}

  bool is_spent() const { return classes_.visits() + visits_ >= most_visits_; }
  // Those of the match at hand.
  std::span<const Reading> readings() const { return readings_; }

  Value canonical(Value node) const { return classes_.leader(node); }

  Signature signature(Value node) {
    if (!graph_.first_way(node)) return signature_of(graph_[node].op);
    Signature found = 0;
    any_way(node, [&](Value form) {
      found |= signature_of(graph_[form].op);
      return false;
    });
    return found;
  }

  // NOLINTBEGIN(misc-no-recursion): as deep as the pattern.
  template <class Visit>
  bool any_way(Value node, Visit visit) {
    const auto read = [&](const Classes::Form& form) {
      ++visits_;
      readings_.push_back({node, form});
      const bool stops = visit(form.node);
      readings_.pop_back();
      return stops;
    };
    if (!graph_.first_way(node)) return read({node, WayId(0)});
    const size_t first = forms_.size();
    classes_.collect_forms(node, forms_);
    bool stops = false;
    for (size_t i = first; i < forms_.size() && !stops; ++i)
      stops = is_spent() || (!classes_.is_stale(forms_[i].node) && read(Classes::Form(forms_[i])));
    forms_.resize(first);
    return stops;
  }

  template <class Visit>
  bool common_form(Value a, Value b, Visit visit) {
    if (!graph_.first_way(a) && !graph_.first_way(b)) return false;
    const auto forms = classes_.common_form(a, b);
    if (!forms) return false;
    readings_.insert(readings_.end(), {{a, forms->first}, {b, forms->second}});
    const bool stops = visit(canonical(forms->first.node));
    readings_.resize(readings_.size() - 2);
    return stops;
  }
  // NOLINTEND(misc-no-recursion)

 private:
  const Graph& graph_;
  Classes& classes_;
  uint64_t most_visits_, visits_ = 0;
  std::vector<Classes::Form> forms_;  // A stack of lists.
  std::vector<Reading> readings_;
};

}  // namespace satura
