#include "simplify/rewrite.h"

#include <algorithm>
#include <array>

#include "analysis/effects.h"
#include "ir/consumers.h"
#include "rules/matcher.h"
#include "simplify/builder.h"
#include "support/bits.h"

namespace satura {
namespace {

// For each instruction that the builder's caller makes. Rules that undo each other stop here.
constexpr uint32_t kMostRewrites = 128;

// Terms become views, so a swizzle is only made where an instruction needs it. A view of no value means
// that the rule cannot apply.
class Replacement {
 public:
  Replacement(Builder& builder, const Match& match, const Inst& root)
      : builder_(builder),
        types_(builder.module().types),
        match_(match),
        root_(root),
        constants_(builder.module(), builder.body(), builder.facts(), match) {}

  // Lanes that the pattern only looked at may need a swizzle now. Those of the root's operands can be
  // expected to go with the root.
  bool is_longer_than_root() const {
    const Body& body = builder_.body();
    return new_values_ >
           1 + std::ranges::count(root_.args(), Op::swizzle, [&](Value arg) { return body[arg].op; });
  }

  Value build() {
    const View view = term(match_.rule->replacement);
    const uint32_t count = types_[root_.type].lanes;
    if (!view.value || (view.count != 1 && view.count != count)) return {};
    const Value value = materialize(view, count);
    return builder_.body()[value].type == root_.type ? value : Value();
  }

 private:
  // Whoever writes a rule or turns on a lowering knows the target better than the input shows it.
  bool is_asked_for() const {
    return match_.rule->kind == RuleKind::lowering || !builder_.rules().is_built_in(*match_.rule);
  }

  View whole(Value value) const { return View::whole(value, builder_.type_of(value).lanes); }

  Type type_of(const View& view) const {
    const TypeInfo& type = builder_.type_of(view.value);
    return type.kind == TypeKind::matrix ? type.signless : types_.with_lanes(type.signless, view.count);
  }

  // Either all the view's lanes, or its first one `count` times.
  Value materialize(const View& view, uint32_t count) {
    const LaneMap lanes = count == view.count ? view.lanes : LaneMap::splat(view.lanes[0], count);
    const TypeInfo& type = builder_.type_of(view.value);
    if (type.kind == TypeKind::matrix || (type.lanes == count && lanes == LaneMap::identity(count))) {
      return view.value;
    }
    return counted([&] { return builder_.swizzle(view.value, lanes, count, root_.origin); });
  }

  template <class Make>
  Value counted(Make make) {
    const Value first_new = builder_.body().values().past();
    const Value value = make();
    new_values_ += value >= first_new && !is_leaf(builder_.body()[value].op) ? 1 : 0;
    return value;
  }

  // A variable may have matched a constant, and then the builder folds what the rule makes of it.
  bool folds_out_of_range(const Inst& inst, Value made) const {
    const Body& body = builder_.body();
    if (body[made].op != Op::constant) return false;
    const Globals& globals = builder_.module().globals;
    SmallVector<uint64_t> operands;
    for (const Value arg : inst.args()) {
      if (body[arg].op != Op::constant) return false;
      const auto& lanes = globals[body[arg].global()].lanes;
      operands.insert(operands.end(), lanes.begin(), lanes.end());
    }
    return !Licence::is_in_range(inst.op, types_[inst.type], globals[body[made].global()].lanes, operands,
                                 match_.flags);
  }

  // Then the rule would match its own result for ever, as NIR's `fdiv(1.0, a)` to `frcp(a)` does.
  bool is_root(const Inst& inst) const {
    if (inst.op != root_.op || inst.type != root_.type) return false;
    return std::ranges::equal(inst.args(), root_.args()) ||
           (has(inst.op, kCommutative) && inst.arg(0) == root_.arg(1) && inst.arg(1) == root_.arg(0) &&
            std::ranges::equal(inst.args().subspan(2), root_.args().subspan(2)));
  }

  // A relaxed op may work on 16 bits.
  bool fits_relaxed_integer(const Constant& constant) const {
    const TypeInfo& type = types_[constant.type];
    return type.sort != Sort::integer ||
           std::all_of(constant.lanes.begin(), constant.lanes.begin() + type.lanes, [&](uint64_t lane) {
             return flags_.has(flag::kSigned) ? sign_extend(lane, type.bits) == sign_extend(lane, 16)
                                              : lane <= low_mask(15);
           });
  }

  View constant(uint8_t index) {
    Constant result;
    if (!constants_.evaluate(index, result) || !builder_.licence().has_type(result.type)) return {};
    const TypeInfo& type = types_[result.type];
    if (flags_.has(flag::kRelaxed) && !fits_relaxed_integer(result)) flags_ -= flag::kRelaxed;
    const bool is_splat =
        std::count(result.lanes.begin(), result.lanes.begin() + type.lanes, result.lanes[0]) == type.lanes;
    const Value value = builder_.constant(result.type, result.lanes);
    return is_splat && type.kind != TypeKind::matrix ? View{value, type.lanes, LaneMap()} : whole(value);
  }

  // NOLINTBEGIN(misc-no-recursion): no deeper than a rule.
  View term(uint8_t index) {
    const Term& node = match_.terms[index];
    if (node.is_constant) return constant(index);
    switch (node.kind) {
      case Term::Kind::bound: return match_.views[node.args[0]];
      case Term::Kind::selection: return selection(node);
      case Term::Kind::vector: return vector(node);
      default: return op(node);
    }
  }

  View selection(const Term& node) {
    const View source = term(node.args[0]);
    if (!source.value || builder_.type_of(source.value).kind == TypeKind::matrix) return {};
    View selected{source.value, node.count};
    for (uint32_t lane = 0; lane < node.count; ++lane) {
      const uint32_t read = LaneMap(node.literal)[lane];
      if (read >= source.count) return {};
      selected.lanes.set(lane, source.lanes[read]);
    }
    return selected;
  }

  View vector(const Term& node) {
    std::array<Value, kMaxArity> sources;
    LaneMap lanes;
    for (uint32_t lane = 0; lane < node.arity; ++lane) {
      const View source = term(node.args[lane]);
      if (source.count != 1) return {};
      sources[lane] = source.value;
      lanes.set(lane, source.lanes[0]);
    }
    const Inst swizzle{Op::swizzle, {}, constants_.type_of(node, node.arity), lanes.bits(), root_.origin};
    return whole(builder_.build(swizzle, std::span(sources).first(node.arity)));
  }

  View op(const Term& node) {
    std::array<View, kMaxArity> views;
    std::array<Type, kMaxArity> types;
    bool is_uniform = has(node.op, kLanewise);
    for (size_t i = 0; i < node.arity; ++i) {
      views[i] = term(node.args[i]);
      if (!views[i].value) return {};
      types[i] = type_of(views[i]);
      is_uniform = is_uniform && views[i].is_uniform();
    }
    const Type scalar = constants_.type_of(node, 1);
    if (is_conversion_to_itself(node.op, types_[types[0]], scalar)) return views[0];
    const Type type = broadcast_operands(types_, node.op, std::span(types).first(node.arity), scalar);
    if (!type || !builder_.licence().has_op(node.op, types[0], type)) return {};
    if (node.op != root_.op && !is_asked_for() && !may_use(builder_.module(), node.op, type)) return {};

    // Lanes that all compute the same are computed once.
    std::array<Value, kMaxArity> args;
    for (size_t i = 0; i < node.arity; ++i)
      args[i] = materialize(views[i], is_uniform ? 1 : types_[types[i]].lanes);
    const Inst inst = Inst{node.op, flags_for(node), is_uniform ? scalar : type, 0, root_.origin}.with_args(
        std::span(args).first(node.arity));
    if (!root_.is_pinned() && needs_guard(builder_.module(), builder_.body(), inst)) return {};
    if (&node == &match_.terms[match_.rule->replacement] && is_root(inst)) return {};
    const Value value = counted([&] { return builder_.build(inst, inst.args()); });
    if (folds_out_of_range(inst, value)) return {};
    return is_uniform ? View{value, types_[type].lanes, LaneMap()} : whole(value);
  }
  // NOLINTEND(misc-no-recursion)

  // Nothing has looked at what the new instructions need of each other, so no new sum may be
  // taken apart.
  Flags flags_for(const Term& node) const {
    if (!computes_with_floats(node.op))
      return flags_ - flag::kFloatFreedoms - flag::kTolerances - flag::kPrecise - flag::kExplicitMode;
    const Flags of_root = root_.flags & flag::kTolerances;
    if (&node == &match_.terms[match_.rule->replacement])
      return (flags_ | (of_root - flag::kMayRescale)) -
             (has(node.op, kSums) && !has(root_.op, kSums) ? flag::kMayCancel : Flags());
    return flags_ - flag::kMayCancel;
  }

  Builder& builder_;
  Types& types_;
  const Match& match_;
  const Inst& root_;
  TermEvaluator constants_;
  Flags flags_ = match_.flags;
  int new_values_ = 0;
};

}  // namespace

Value build_replacement(Builder& builder, const Match& match, const Inst& root, Growth growth) {
  Rulebook& rules = builder.rules();
  if (!rules.allows(*match.rule)) return {};
  if (rules.witness != nullptr) rules.witness->begin(*match.rule);
  Replacement replacement(builder, match, root);
  Value value = replacement.build();
  if (!value || (growth == Growth::refused && replacement.is_longer_than_root()) || !rules.count(*match.rule))
    value = {};
  if (rules.witness != nullptr) rules.witness->end(builder, root, value);
  return value;
}

bool awaits_float_rule(Module& module, const Body& body, const Rulebook& rules) {
  const Licence licence(module);
  ValueFacts facts(module, body);
  const PlainValues values{body};
  Match scratch;
  Matcher matcher(module, body, licence, facts, values, scratch, [&](const Match& match) {
    return rules.allows(*match.rule) && !match.rule->root_tolerance.empty();
  });
  // Most integer code has no float op within a pattern's reach.
  Table<Value, uint8_t> reaches_floats(body.size());
  for (const Value value : body.values()) {
    const Inst& inst = body[value];
    if (!is_arithmetic(inst.op) && inst.op != Op::swizzle) continue;
    const bool is_float_op = is_arithmetic(inst.op) && computes_with_floats(inst.op);
    if (!is_float_op &&
        std::ranges::none_of(inst.args(), [&](Value arg) { return reaches_floats[arg] != 0; }))
      continue;
    reaches_floats[value] = 1;
    if (is_arithmetic(inst.op) && matcher.find(rules.tables(), RuleKind::simplification, inst)) return true;
  }
  return false;
}

Value Rewriter::rewrite(Builder& builder, const Inst& root) {
  if (depth_ > 0) {
    Match nested;
    return rewrite(builder, root, nested);
  }
  // What a loop of rules has built is dropped, and the rules that are left get their turn.
  Value result;
  do {
    rewrites_left_ = kMostRewrites;
    has_looped_ = false;
    result = rewrite(builder, root, outermost_);
  } while (has_looped_);
  return result;
}

Value Rewriter::rewrite(Builder& builder, const Inst& root, Match& scratch) {
  Value result;
  const PlainValues values{builder.body()};
  Matcher matcher(
      builder.module(), builder.body(), builder.licence(), builder.facts(), values, scratch,
      [&](const Match& match) {
        if (!builder.rules().allows(*match.rule)) return false;
        if (depth_ == under_way_.size() || rewrites_left_ == 0) {
          has_looped_ |= builder.rules().retire_loop(std::span(under_way_).first(depth_));
          return true;
        }
        --rewrites_left_;
        under_way_[depth_++] = match.rule;
        const bool must_shrink =
            match.rule->kind == RuleKind::simplification && builder.rules().is_built_in(*match.rule);
        result = build_replacement(builder, match, root, must_shrink ? Growth::refused : Growth::allowed);
        --depth_;
        return result || has_looped_;
      });
  matcher.find(builder.rules().tables(), builder.rules().applied_kind, root);
  return has_looped_ ? Value() : result;
}

}  // namespace satura
