// Integers are bit vectors and floats are reals. Products of unknowns are unknown functions with a few
// axioms: polynomials are the algebra's job, and Z3 does not count the steps that it takes on them.
#include "refine/solver.h"

#include <z3++.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "ir/ops.h"
#include "prove/bit_vector.h"
#include "support/bits.h"

namespace satura::refine {
namespace {

// In Z3's own steps.
constexpr unsigned kQuickWork = 30'000, kThoroughWork = 400'000;
constexpr size_t kMostTerms = 300, kMostAssumptions = 24;

// The terms whose definitions a question includes.
class Cone {
 public:
  Cone(Graph& graph, const Question& question, int depth, bool stops_at_shared)
      : graph_(graph), question_(question), stops_at_shared_(stops_at_shared) {
    grow(graph.conditions.atoms_of(question.focus), depth);
    std::vector<Term> context = graph.conditions.atoms_of(question.where);
    std::erase_if(context, [&](Term atom) { return !bears_on_it(atom, depth); });
    grow(context, depth);
    for (const Doubt& doubt : question.ruled_out) {
      if (assumptions.size() == kMostAssumptions) break;
      const std::vector<Term> atoms = graph.conditions.atoms_of(doubt.concern.cond);
      if (std::ranges::none_of(atoms, [&](Term atom) { return bears_on_it(atom, stops_at_shared ? 2 : 4); }))
        continue;
      const Cond when = graph.conditions.simplify(doubt.when, question.where);
      if (when == kNever) continue;
      assumptions.push_back({doubt.concern, when});
      // Its own guard must be seen to follow from `where`.
      std::ranges::copy(graph.conditions.atoms_of(when), std::back_inserter(context));
    }
    std::ranges::sort(context);
    where = graph.conditions.project(question.where, context);
    for (const Doubt& doubt : assumptions) grow(graph.conditions.atoms_of(doubt.concern.cond), 5);
  }

  // The samples on which all of the question holds. Z3 would only find another.
  int count_witnesses() const {
    Samples& samples = graph_.samples;
    Mask witnesses = samples.mask(question_.focus) & samples.mask(where);
    for (const auto& [concern, when] : assumptions)
      witnesses &= ~(samples.mask(concern.cond) & samples.mask(when));
    return std::popcount(witnesses);
  }

  Cond where;
  std::set<Term> defined;
  std::vector<Doubt> assumptions;
  bool is_whole = true;  // More depth would add nothing.

 private:
  std::vector<Term> parts_of(Term term) const {
    const Node& node = graph_.terms[term];
    if (node.kind == Kind::truth) return graph_.conditions.atoms_of(graph_.terms.cond_of(term));
    std::vector<Term> parts = node.args;
    for (const Cond when : node.cases)
      std::ranges::copy(graph_.conditions.atoms_of(when), std::back_inserter(parts));
    return parts;
  }

  bool can_define(Term term) const {
    const Node& node = graph_.terms[term];
    const bool is_unknown = node.kind == Kind::constant || node.kind == Kind::symbol ||
                            node.kind == Kind::pick || node.format == kToken ||
                            (node.kind == Kind::apply && graph_.terms.name_of(term).reach != Reach::own);
    // A bound by a constant holds at any precision.
    const bool is_bound =
        node.kind == Kind::lesser || node.kind == Kind::greater || node.kind == Kind::magnitude;
    return !is_unknown && (is_bound || !question_.is_inexact(term));
  }

  // From the newest down, so that a term is met by all its users before its turn.
  void grow(std::span<const Term> atoms, int depth) {
    struct Visit {
      int depth = 0, users = 0;
    };
    std::map<Term, Visit, std::greater<>> open;
    for (const Term atom : atoms) open[atom] = {depth, 0};
    for (; !open.empty(); open.erase(open.begin())) {
      const auto [term, visit] = *open.begin();
      graph_.budget.spend(10);
      const bool was_seen = graph_.terms[term].kind != Kind::constant && !seen_.insert(term).second;
      if (defined.contains(term) || !can_define(term) || defined.size() >= kMostTerms) continue;
      const bool is_shared = (visit.users > 1 || was_seen) && graph_.terms[term].format != kBoolean;
      if (visit.depth <= 0 || (stops_at_shared_ && is_shared)) {
        is_whole = false;
        continue;
      }
      defined.insert(term);
      const std::vector<Term> parts = parts_of(term);
      for (const Term part : std::set(parts.begin(), parts.end())) {
        Visit& next = open[part];
        next = {std::max(next.depth, visit.depth - 1), next.users + 1};
      }
    }
  }

  bool bears_on_it(Term term, int depth) const {
    graph_.budget.spend(1);
    if (seen_.contains(term)) return true;
    const Node& node = graph_.terms[term];
    return depth > 0 && node.kind >= Kind::add &&
           std::ranges::any_of(node.args, [&](Term arg) { return bears_on_it(arg, std::min(depth, 5) - 1); });
  }

  Graph& graph_;
  const Question& question_;
  bool stops_at_shared_;
  std::set<Term> seen_;
};

class Encoder {
 public:
  Encoder(Graph& graph, z3::solver& solver, const Cone& cone)
      : graph_(graph), terms_(graph.terms), solver_(solver), context_(solver.ctx()), cone_(cone) {}

  z3::expr of(Cond cond) {
    if (cond <= kAlways) return context_.bool_val(cond == kAlways);
    if (const auto known = conds_.find(cond); known != conds_.end()) return known->second;
    graph_.budget.spend(50);
    const Conditions::Node top = graph_.conditions[cond];
    const z3::expr test = of(top.atom), yes = of(top.yes), no = of(top.no);
    return conds_.emplace(cond, z3::ite(test, yes, no)).first->second;
  }

 private:
  z3::sort sort_of(Format format) {
    return format.is_float()    ? context_.real_sort()
           : format == kBoolean ? context_.bool_sort()
           : format == kToken   ? context_.uninterpreted_sort("token")
                                : context_.bv_sort(format.bits);
  }

  z3::expr exactly(double value) {
    int exponent = 0;
    const z3::expr digits =
        context_.real_val(static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53)));
    const z3::expr scale =
        context_.real_val(format("{:.0f}", std::ldexp(1.0, std::min(std::abs(exponent - 53), 1023))).c_str());
    return (exponent > 53 ? digits * scale : digits / scale).simplify();
  }

  z3::expr of(Term term) {
    if (const auto known = terms_seen_.find(term); known != terms_seen_.end()) return known->second;
    graph_.budget.spend(50);
    const Node& node = terms_[term];
    const std::optional<double> value = terms_.value_of(term);
    const bool is_number = node.kind == Kind::constant && node.format.sort == Sort::integer;
    z3::expr result =
        value && (*value == 0 || std::abs(*value) > 1e-200) ? exactly(*value)
        : is_number                                         ? context_.bv_val(node.payload, node.format.bits)
        : cone_.defined.contains(term)
            ? define(term)
            : context_.constant(context_.int_symbol(static_cast<int>(term.index)), sort_of(node.format));
    if (!value && std::isfinite(node.range.low)) solver_.add(result >= exactly(node.range.low));
    if (!value && std::isfinite(node.range.high)) solver_.add(result <= exactly(node.range.high));
    return terms_seen_.emplace(term, result).first->second;
  }

  z3::expr unknown(const Node& node, const z3::expr_vector& args, const z3::sort& result) {
    z3::sort_vector sorts(context_);
    for (const z3::expr& arg : args) sorts.push_back(arg.get_sort());
    // The widths tell the conversions apart, which are all reals here.
    const std::string name =
        format("f{}_{}_{}_{}", static_cast<int>(node.kind), node.payload, node.format.bits,
               node.args.empty() ? 0 : terms_[node.args[0]].format.bits);
    return context_.function(name.c_str(), sorts, result)(args);
  }

  z3::expr define(Term term) {
    const Node& node = terms_[term];
    if (node.kind == Kind::truth) return of(terms_.cond_of(term));
    z3::expr_vector args(context_);
    for (const Term arg : node.args) args.push_back(of(arg));
    if (node.kind == Kind::choice) {
      z3::expr result = args.back();
      for (int i = static_cast<int>(args.size()) - 1; i-- > 0;)
        result = z3::ite(of(node.cases[i]), args[i], result);
      return result;
    }
    // Two floats with one value may have other bits, and an unknown function may see them.
    const bool sees_bits =
        std::ranges::any_of(node.args, [&](Term arg) { return terms_[arg].format.is_float(); });
    if ((node.kind == Kind::apply || node.kind == Kind::to_bits) && sees_bits)
      return context_.constant(context_.int_symbol(static_cast<int>(term.index)), sort_of(node.format));
    z3::expr opaque = unknown(node, args, sort_of(node.format));
    if (node.kind == Kind::apply) return opaque;
    return sees_bits ? of_reals(node, args, opaque) : of_integers(node, args, opaque);
  }

  z3::expr of_integers(const Node& node, const z3::expr_vector& args, const z3::expr& opaque) {
    const BitVector a{args[0]}, b{args.back()};
    const bool is_linear = b.term.is_numeral();
    switch (node.kind) {
      case Kind::add: return (a + b).term;
      case Kind::multiply:
        if (is_linear) return times(a, b.term.get_numeral_uint64()).term;
        solver_.add(opaque == unknown(node, swapped(args), opaque.get_sort()));
        solver_.add(z3::implies(a.term == 0 || b.term == 0, opaque == 0));
        solver_.add(z3::implies(a.term == 1, opaque == b.term) && z3::implies(b.term == 1, opaque == a.term));
        return opaque;
      case Kind::bit_and: return (a & b).term;
      case Kind::bit_or: return (a | b).term;
      case Kind::bit_xor: return (a ^ b).term;
      case Kind::shift_left: return (a << b).term;
      case Kind::shift_right: return ushr(a, b).term;
      case Kind::shift_right_signed: return sshr(a, b).term;
      // Folding and Z3 differ on a division by zero.
      case Kind::divide:
        if (is_linear && b.term.get_numeral_uint64() != 0) return udiv(a, b).term;
        solver_.add(b.term == 0 || z3::ule(opaque, a.term));
        return opaque;
      case Kind::divide_signed:
        return is_linear && b.term.get_numeral_uint64() != 0 ? sdiv(a, b).term : opaque;
      case Kind::count_ones: return count_ones(a).term;
      case Kind::resize: return resize(a, node.format.bits).term;
      case Kind::resize_signed: return resize_signed(a, node.format.bits).term;
      case Kind::equal: return a == b;
      case Kind::below: return ult(a, b);
      case Kind::below_signed: return slt(a, b);
      case Kind::from_unsigned:
      case Kind::from_signed: {
        const z3::expr is_negative = node.kind == Kind::from_signed ? a.term < 0 : context_.bool_val(false);
        solver_.add(z3::ite(a.term == 0, opaque == 0, z3::ite(is_negative, opaque <= -1, opaque >= 1)));
        for (const uint64_t small : {1, 127, 255, 2047}) {
          if (small > low_mask(a.bits())) break;
          solver_.add(z3::implies(z3::ule(a.term, a.of(small).term), opaque <= context_.real_val(small)));
        }
        return opaque;
      }
      default: return opaque;
    }
  }

  z3::expr of_reals(const Node& node, const z3::expr_vector& args, const z3::expr& opaque) {
    const z3::expr x = args[0], y = args.back();
    const auto is_small = [](const z3::expr& real) { return real >= -1 && real <= 1; };
    const auto has_sign_of_x = [&] { return (opaque == 0) == (x == 0) && (opaque > 0) == (x > 0); };
    switch (node.kind) {
      case Kind::add: return x + y;
      case Kind::multiply:
        if (y.is_numeral()) return x * y;
        solver_.add(opaque == unknown(node, swapped(args), opaque.get_sort()));
        solver_.add((opaque == 0) == (x == 0 || y == 0) &&
                    (opaque > 0) == ((x > 0 && y > 0) || (x < 0 && y < 0)));
        for (const auto& [p, q] : {std::pair(x, y), {y, x}}) {
          solver_.add(z3::implies(is_small(p), z3::abs(opaque) <= z3::abs(q)));
          solver_.add(z3::implies(z3::abs(p) >= 1, z3::abs(opaque) >= z3::abs(q)));
        }
        return opaque;
      case Kind::magnitude: return z3::abs(x);
      case Kind::lesser: return z3::ite(x < y, x, y);
      case Kind::greater: return z3::ite(x < y, y, x);
      case Kind::is_zero: return x == 0;
      case Kind::is_positive: return x > 0;
      case Kind::floor: return floor_of(x);
      case Kind::truncate: return z3::ite(x < 0, -floor_of(-x), floor_of(x));
      case Kind::reciprocal:
        solver_.add(x == 0 || (has_sign_of_x() && (opaque > 1) == (x > 0 && x < 1)));
        break;
      case Kind::root: solver_.add(x < 0 || (has_sign_of_x() && (opaque > 1) == (x > 1))); break;
      case Kind::exp2: solver_.add(opaque > 0 && (opaque > 1) == (x > 0) && (opaque == 1) == (x == 0)); break;
      case Kind::log2: solver_.add(x <= 0 || ((opaque > 0) == (x > 1) && (opaque == 0) == (x == 1))); break;
      case Kind::function: {
        const auto op = static_cast<Op>(node.payload);
        if (op == Op::fsin || op == Op::fcos || op == Op::ftanh) solver_.add(is_small(opaque));
        if (has(op, kRounds)) solver_.add(is_small((opaque - x) * 2));
        if (op == Op::f2f && node.format.bits > terms_[node.args[0]].format.bits)
          solver_.add(has_sign_of_x());
        break;
      }
      default: break;
    }
    return opaque;
  }

  // Z3 would add up all the bits of a negative factor.
  static BitVector times(const BitVector& a, uint64_t factor) {
    const uint64_t negation = (0 - factor) & low_mask(a.bits());
    if (std::has_single_bit(factor)) return a << a.of(std::countr_zero(factor));
    if (!std::has_single_bit(negation)) return a * a.of(factor);
    return ~(a << a.of(std::countr_zero(negation))) + a.of(1);
  }

  z3::expr floor_of(const z3::expr& x) {
    z3::expr whole = z3::to_real(context_.function("floor", context_.real_sort(), context_.int_sort())(x));
    solver_.add(whole <= x && x < whole + 1);
    return whole;
  }

  z3::expr_vector swapped(const z3::expr_vector& args) {
    z3::expr_vector result(context_);
    result.push_back(args[1]);
    result.push_back(args[0]);
    return result;
  }

  Graph& graph_;
  const Terms& terms_;
  z3::solver& solver_;
  z3::context& context_;
  const Cone& cone_;
  std::map<Term, z3::expr> terms_seen_;
  std::map<Cond, z3::expr> conds_;
};

}  // namespace

struct Solver::Session {
  // Z3 counts on from one question to the next.
  uint64_t take_steps() {
    const z3::stats stats = solver.statistics();
    uint32_t total = steps;
    for (unsigned i = 0; i < stats.size(); ++i) {
      if (stats.key(i) == "rlimit count") total = stats.uint_value(i);
    }
    return total - std::exchange(steps, total);
  }

  z3::context context;
  z3::solver solver{context, z3::solver::simple()};
  uint32_t steps = 0;
  unsigned limit = 0;
};

Solver::Solver(Graph& graph) : graph_(graph) {}
Solver::~Solver() = default;

bool Solver::is_impossible(const Question& question) {
  // What both sides of an equation share is first left as it is.
  for (const auto& [depth, stops_at_shared] : {std::pair(6, true), {5, false}, {14, false}}) {
    if (depth > 6 && !question.is_thorough) break;
    const Cone cone(graph_, question, depth, stops_at_shared);
    // A sample may be outside the domain of a root, or on a step.
    if (cone.count_witnesses() > (question.is_thorough ? 8 : 1)) continue;
    if (!session_) session_ = std::make_unique<Session>();
    z3::solver& solver = session_->solver;
    const unsigned limit = question.is_thorough ? kThoroughWork : kQuickWork;
    if (std::exchange(session_->limit, limit) != limit) solver.set("rlimit", limit);
    solver.push();
    z3::check_result result = z3::unknown;
    {
      Encoder encoder(graph_, solver, cone);
      solver.add(encoder.of(question.focus));
      solver.add(encoder.of(cone.where));
      for (const Doubt& doubt : cone.assumptions) {
        const z3::expr cond = encoder.of(doubt.concern.cond);
        solver.add(!(cond && encoder.of(doubt.when)));
      }
      result = solver.check();
    }
    solver.pop();
    graph_.budget.spend(15000 + 15 * session_->take_steps());
    if (result != z3::sat || cone.is_whole) return result == z3::unsat;
  }
  return false;
}

}  // namespace satura::refine
