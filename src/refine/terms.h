// The one graph that holds the terms of both modules. Equal structures have equal handles, and an argument is
// older than its user.
#pragma once

#include <functional>
#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "refine/term.h"
#include "support/stable_table.h"

namespace satura::refine {

struct Case {
  Cond when;
  Term term;
};

// What an unknown function depends on besides its arguments.
enum class Reach : uint8_t {
  own,         // Nothing.
  neighbours,  // Its arguments in the other invocations of the quad.
  tangle,      // Its arguments in all the invocations in which the first of them is true.
};

class Terms {
 public:
  struct Name {
    std::string text;
    Reach reach = Reach::own;
  };

  Terms(Budget& budget, Conditions& conditions) : budget_(budget), conditions_(conditions) {}

  const Node& operator[](Term term) const { return nodes_[term]; }
  uint32_t size() const { return nodes_.size(); }
  const Name& name_of(Term applied) const { return names_[nodes_[applied].payload]; }

  Term constant(Format format, uint64_t bits, double radius = 0);
  // Rounded to the format, with a radius if that changes it.
  Term real(Format format, double value, double radius = 0);
  std::optional<uint64_t> bits_of(Term term) const;
  // Of a finite float constant.
  std::optional<double> value_of(Term term) const;

  Term truth(Cond cond);
  Cond cond_of(Term truth) const { return Cond(nodes_[truth].payload); }

  // Each of these gives a `truth` if the format is boolean.
  Term symbol(Format format, std::vector<Term> guides);
  Term apply(const Name& name, Format format, std::vector<Term> args);
  // Folds constants, and puts what it can in a normal form.
  Term make(Kind kind, Format format, std::vector<Term> args, uint64_t payload = 0);
  // In the format of the first argument.
  Term make(Kind kind, std::initializer_list<Term> args) {
    return make(kind, nodes_[*args.begin()].format, args);
  }
  Cond test(Kind kind, std::vector<Term> args) { return cond_of(make(kind, kBoolean, std::move(args))); }
  Term negated(Term term);
  Term difference(Term a, Term b) { return make(Kind::add, {a, negated(b)}); }
  // An integer plus a number.
  Term plus(Term term, uint64_t number) {
    return make(Kind::add, {term, constant(nodes_[term].format, number)});
  }
  // The inverse of `plus`. The term is none for a constant.
  std::pair<Term, uint64_t> split_sum(Term term) const;

  // The first case that holds, or else the last.
  Term choice(std::span<const Case> cases);
  Term choice(Cond when, Term yes, Term no);
  // Of any term: one that is no choice has one case.
  std::vector<Case> cases_of(Term term) const;
  // Without the cases that cannot hold.
  Term narrow(Term term, Cond where);

  // Builds a term again, with `replace(term)` in place of any for which that is not none. Terms that read
  // other invocations are left as they are. `done` holds what has been rebuilt with the same `replace`.
  Term rebuild(Term term, const std::function<Term(Term)>& replace, std::map<Term, Term>& done);

 private:
  Term intern(Node node);
  void derive_facts(Node& node, Term term) const;
  Term as_value(Term term) { return nodes_[term].format == kBoolean ? truth(conditions_.of(term)) : term; }
  Term fold(Kind kind, Format format, std::span<const Term> args, uint64_t payload);
  Term distribute(Kind kind, Format format, std::vector<Term> args, uint64_t payload);
  Term normal_integer(Kind kind, Format format, Term a, Term b);
  Term normal_float(Kind kind, Format format, Term a, Term b, uint64_t payload);
  Term normal_comparison(Kind kind, Term a, Term b);
  Cond rebuild(Cond cond, const std::function<Term(Term)>& replace, std::map<Term, Term>& done);

  Budget& budget_;
  Conditions& conditions_;
  StableTable<Term, Node> nodes_;
  InternTable<Term> interned_;
  std::vector<Name> names_;
  std::map<std::string, uint64_t> name_numbers_;
  // For each integer, the tests for constants that it has had, and where any of them holds.
  struct Labels {
    std::map<Term, Cond> tests;
    Cond any = kNever;
  };
  std::map<Term, Labels> labels_;
};

}  // namespace satura::refine
