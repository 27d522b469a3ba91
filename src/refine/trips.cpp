#include "refine/trips.h"

#include <map>

namespace satura::refine {
namespace {

// Works out what follows from constants alone. None stands for anything else.
class Folder {
 public:
  Folder(Graph& graph, std::map<Term, Term> known)
      : graph_(graph), terms_(graph.terms), values_(std::move(known)) {}

  Cond fold(Cond cond) {
    if (cond <= kAlways) return cond;
    if (const auto known = truths_.find(cond); known != truths_.end()) return known->second;
    const Conditions::Node top = graph_.conditions[cond];
    if (const Term test = fold(top.atom))
      return truths_[cond] = fold(terms_.cond_of(test) == kAlways ? top.yes : top.no);
    const Cond yes = fold(top.yes);
    return truths_[cond] = yes && fold(top.no) == yes ? yes : Cond();
  }

  Term fold(Term term) {
    if (terms_.bits_of(term)) return term;
    if (terms_[term].newest_symbol == 0) return {};
    if (const auto known = values_.find(term); known != values_.end()) return known->second;
    graph_.budget.spend(10);
    const Budget::Level level(graph_.budget);
    const Term result = compute(term);
    return values_[term] = result && terms_.bits_of(result) ? result : Term();
  }

 private:
  Term compute(Term term) {
    const Node& node = terms_[term];
    if (node.kind == Kind::truth) {
      const Cond cond = fold(terms_.cond_of(term));
      return cond ? terms_.truth(cond) : Term();
    }
    for (size_t i = 0; i < node.cases.size(); ++i) {
      if (fold(node.cases[i]) == kAlways) return fold(node.args[i]);
    }
    if (node.kind < Kind::add && node.kind != Kind::pick) return {};
    std::vector<Term> args = node.args;
    for (Term& arg : args) {
      if (!(arg = fold(arg))) return {};
    }
    return terms_.make(node.kind, node.format, std::move(args), node.payload);
  }

  Graph& graph_;
  Terms& terms_;
  std::map<Term, Term> values_;
  std::map<Cond, Cond> truths_;
};

}  // namespace

std::optional<uint32_t> count_trips(Graph& graph, std::span<const Recurrence> variables, Cond repeats,
                                    uint32_t most) {
  std::map<Term, Term> known;
  for (const Recurrence& variable : variables) {
    if (graph.terms.bits_of(variable.first)) known[atom_of(graph, variable.symbol)] = variable.first;
  }
  for (uint32_t trips = 1; trips <= most; ++trips) {
    Folder folder(graph, known);
    if (folder.fold(repeats) == kNever) return trips;
    std::map<Term, Term> next;
    for (const Recurrence& variable : variables) {
      const Term symbol = atom_of(graph, variable.symbol);
      if (const Term value = known.contains(symbol) || trips == 1 ? folder.fold(variable.next) : Term())
        next[symbol] = value;
    }
    if (next == known) break;
    known = std::move(next);
  }
  return std::nullopt;
}

}  // namespace satura::refine
