// The types are chosen as the matcher would find them, and expressions are typed as a replacement is built.
#include "prove/instance.h"

#include <algorithm>
#include <array>
#include <spirv/unified1/spirv.hpp>

#include "ir/type_name.h"
#include "prove/nir_meaning.h"
#include "rules/licence.h"
#include "rules/match.h"
#include "support/error.h"

namespace satura {
namespace {

constexpr size_t kMostInstances = 20'000;

// For each term of the pattern.
struct Typing {
  std::array<Type, kMaxPatternTerms> seen;      // By its parent.
  std::array<Type, kMaxPatternTerms> computed;  // A scalar, where the parent sees it repeated.
};

// NOLINTBEGIN(misc-no-recursion): no deeper than a rule.
class Lowering {
 public:
  Lowering(Module& module, const Rule& rule, std::span<const Term> terms, const Typing& typing,
           Dialect dialect)
      : module_(module),
        types_(module.types),
        licence_(module),
        rule_(rule),
        terms_(terms),
        typing_(typing),
        as_in_nir_(dialect == Dialect::nir) {}

  // False if the rule never fires at these types.
  bool run() {
    out.freedoms = freedoms();
    out.has_defined_inputs = as_in_nir_;
    out.only_moves_floats = !computes_with_floats(terms_[0].op);
    if (!(out.pattern = pattern(0))) return false;
    if (rule_.condition != Term::kNone && !(out.condition = expression(rule_.condition))) return false;
    const TypeInfo& type = types_[typing_.seen[0]];
    const Value replacement = operand(rule_.replacement, false);
    if (!replacement) return false;
    out.replacement = type.kind == TypeKind::vector ? repeated(replacement, type.lanes) : replacement;
    return type_of(out.replacement) == typing_.seen[0];
  }

  Instance out;

 private:
  Flags freedoms() const {
    const std::span<const Term> matched = terms_.first(rule_.pattern_size);
    if (std::ranges::none_of(
            matched, [](const Term& t) { return t.kind == Term::Kind::op && computes_with_floats(t.op); }))
      return {};
    // Leave to use a reciprocal is no leave to round anything else differently.
    const bool divides = std::ranges::count(matched, Op::fdiv, &Term::op) > 0;
    return divides || rule_.needs.has(flag::kInexact) ? rule_.needs : rule_.needs - flag::kReciprocal;
  }

  // An op that the device computes.
  Value instruction(Op op, Type type, std::span<const Value> args) {
    const Value defined = as_in_nir_ ? add_as_in_nir(module_, out, op, type, args) : Value();
    return defined ? defined : add({.op = op, .type = type}, args, false);
  }

  Type type_of(Value value) const { return out.body[value].type; }
  uint32_t lanes_of(Value value) const { return types_[type_of(value)].lanes; }
  Type scalar_of(const Term& term) const {
    return term.like == Term::kNone ? types_.numeric(term.sort, term.bits)
                                    : types_[typing_.seen[term.like]].scalar;
  }

  Value add(const Inst& inst, std::span<const Value> args, bool is_folded) {
    out.folded.add(is_folded ? 1 : 0);
    return out.body.add(inst, args);
  }

  Value number(Type type, uint64_t word) {
    const Global global = module_.globals.numeric(type, std::vector(types_[type].lanes, word));
    return add({.op = Op::constant, .type = type, .imm = global.index}, {}, true);
  }

  Value moved(std::span<const Value> sources, LaneMap lanes) {
    for (size_t i = 0; i < sources.size(); ++i) {
      if (!types_[type_of(sources[i])].is_scalar_or_vector() || lanes[i] >= lanes_of(sources[i])) return {};
    }
    const Type type = types_.with_lanes(type_of(sources[0]), static_cast<uint32_t>(sources.size()));
    return add({.op = Op::swizzle, .type = type, .imm = lanes.bits()}, sources,
               std::ranges::all_of(sources, [&](Value source) { return out.is_folded(source); }));
  }

  Value repeated(Value value, uint32_t count) {
    return !value || count == 1 || lanes_of(value) > 1 ? value : moved(std::vector(count, value), LaneMap());
  }

  Value move(const Term& term, std::span<const Value> args) {
    if (term.kind == Term::Kind::selection)
      return moved(std::vector(term.count, args[0]), LaneMap(term.literal));
    return std::ranges::all_of(args, [&](Value arg) { return lanes_of(arg) == 1; }) ? moved(args, LaneMap())
                                                                                    : Value();
  }

  Value input(Type type, bool is_constant) {
    const std::string_view name = names_.substr(0, names_.find(' '));
    names_.remove_prefix(name.size() + 1);
    out.inputs.push_back({add({.op = Op::param, .type = type}, {}, is_constant), name, is_constant});
    return out.inputs.back().param;
  }

  Value pattern(uint8_t index) {
    const Term& term = terms_[index];
    const Type type = typing_.seen[index];
    std::vector<Value> args;
    for (const uint8_t inner : term.operands()) {
      if (!args.emplace_back(pattern(inner))) return {};
    }
    Value& value = values_[index];
    uint64_t word = 0;
    switch (term.kind) {
      case Term::Kind::variable:
      case Term::Kind::constant: return value = input(type, term.kind == Term::Kind::constant);
      case Term::Kind::literal:
        return encode_literal(term, types_[type].bits, word) ? number(type, word) : Value();
      case Term::Kind::bound: return type_of(values_[term.args[0]]) == type ? values_[term.args[0]] : Value();
      case Term::Kind::op: value = instruction(term.op, typing_.computed[index], args); break;
      default: value = move(term, args);
    }
    return value = repeated(value, types_[type].lanes);
  }

  Value operand(uint8_t index, bool is_user_constant) {
    const Value value = expression(index);
    const Term& term = terms_[index];
    if (!value || is_user_constant) return value;
    if (term.is_constant) out.new_constants.push_back(value);
    out.reuses_matched_op |= term.kind == Term::Kind::bound && terms_[term.args[0]].arity > 0;
    return value;
  }

  Value expression(uint8_t index) {
    if (!values_[index]) values_[index] = lower(terms_[index]);
    return values_[index];
  }

  Value lower(const Term& term) {
    if (term.kind == Term::Kind::bound) return values_[term.args[0]];
    if (term.kind == Term::Kind::literal) {
      const Type type = scalar_of(term);
      uint64_t word = 0;
      return encode_literal(term, types_[type].bits, word) ? number(type, word)
                                                           : add({.op = Op::undef, .type = type}, {}, true);
    }
    if (term.kind == Term::Kind::builtin && term.builtin == Builtin::bits) {
      return number(scalar_of(term), types_[scalar_of(terms_[term.args[0]])].bits);
    }
    std::vector<Value> args;
    for (const uint8_t inner : term.operands()) {
      if (!args.emplace_back(operand(inner, term.is_constant))) return {};
    }
    if (term.kind == Term::Kind::builtin) return question(term, args.front(), args.back());
    return term.kind == Term::Kind::op ? operation(term, args) : move(term, args);
  }

  Value question(const Term& term, Value first, Value second) {
    if (term.builtin == Builtin::lanes) return number(scalar_of(term), lanes_of(first));
    for (const Instance::Question& asked : out.questions) {
      if (asked.asked == term.builtin && asked.first == first && asked.second == second) return asked.answer;
    }
    const uint32_t lanes =
        term.builtin == Builtin::is_not_const ? 1 : std::max(lanes_of(first), lanes_of(second));
    const Value answer = add({.op = Op::param, .type = types_.with_lanes(scalar_of(term), lanes)}, {}, true);
    out.questions.push_back({answer, term.builtin, first, second});
    return answer;
  }

  Value operation(const Term& term, std::vector<Value> args) {
    std::vector<Type> types(args.size());
    std::ranges::transform(args, types.begin(), [&](Value arg) { return type_of(arg); });
    if (is_conversion_to_itself(term.op, types_[types[0]], scalar_of(term))) return args[0];
    const Type type = broadcast_operands(types_, term.op, types, scalar_of(term));
    if (!type || (!term.is_constant && !licence_.has_op(term.op, types[0], type))) return {};
    for (size_t i = 0; i < args.size(); ++i) args[i] = repeated(args[i], types_[types[i]].lanes);
    if (!term.is_constant) return instruction(term.op, type, args);
    if (term.op != Op::band && term.op != Op::bor) return add({.op = term.op, .type = type}, args, true);
    // In a condition, the second operand may be undefined where the first decides.
    const Value decided = number(type, term.op == Op::bor ? 1 : 0);
    return add(
        {.op = Op::select, .type = type},
        term.op == Op::bor ? std::array{args[0], decided, args[1]} : std::array{args[0], args[1], decided},
        true);
  }

  Module& module_;
  Types& types_;
  Licence licence_;
  const Rule& rule_;
  std::span<const Term> terms_;
  const Typing& typing_;
  bool as_in_nir_;
  std::string_view names_ = rule_.variables;
  std::array<Value, kMaxRuleTerms> values_;
};

class Enumeration {
 public:
  Enumeration(Module& module, const Rule& rule, std::span<const Term> terms, uint32_t plain_lanes,
              Dialect dialect)
      : module_(module),
        types_(module.types),
        rule_(rule),
        terms_(terms),
        plain_lanes_(plain_lanes),
        dialect_(dialect) {}

  std::vector<Instance> run() {
    choose_scalar(0);
    return std::move(instances_);
  }

 private:
  // A bit field's offset and count are scalars, but each lane is still computed from itself alone.
  bool treats_lanes_alike(uint8_t index) const {
    if (index == Term::kNone) return true;
    const Term& term = terms_[index];
    if (term.kind == Term::Kind::selection || term.kind == Term::Kind::vector) return false;
    if (term.kind == Term::Kind::builtin && term.builtin == Builtin::lanes) return false;
    if (term.kind == Term::Kind::op && !has(term.op, kLanewise | kBitField)) return false;
    return std::ranges::all_of(term.operands(), [&](uint8_t inner) { return treats_lanes_alike(inner); });
  }

  void choose_scalar(uint8_t index) {
    if (index == rule_.pattern_size) {
      for (const Type type : shapes(0, info(terms_[0].op).result)) {
        if (is_plain_ && types_[type].lanes != plain_lanes_) continue;
        typing_.seen[0] = type;
        choose_shape(0);
      }
      return;
    }
    const Term& term = terms_[index];
    if (term.like != index) {
      scalars_[index] = scalars_[term.like];
      return choose_scalar(index + 1);
    }
    for (const uint32_t bits : {8, 16, 32, 64, 1}) {
      for (const Sort sort : {Sort::integer, Sort::floating, Sort::boolean}) {
        const bool exists = (sort == Sort::boolean) == (bits == 1) && (sort != Sort::floating || bits >= 16);
        if (!exists || (term.sort != Sort::none && term.sort != sort) ||
            (term.bits != 0 && term.bits != bits))
          continue;
        scalars_[index] = types_.numeric(sort, bits);
        choose_scalar(index + 1);
      }
    }
  }

  std::vector<Type> shapes(uint8_t index, Shape shape) const {
    std::vector<Type> found;
    for (uint32_t lanes = 1; lanes <= kMostMixedLanes; ++lanes) {
      const Type column = types_.with_lanes(scalars_[index], lanes);
      if (shape.lanes != Shape::kMatrix) found.push_back(column);
      for (uint32_t columns = 2; shape.lanes == Shape::kMatrix && lanes > 1 && columns <= 4; ++columns) {
        found.push_back(types_.matrix(column, columns));
      }
    }
    return found;
  }

  // Its parent has chosen how the term is seen, and it chooses for its operands.
  void choose_shape(uint8_t index) {
    if (index == rule_.pattern_size) return finish();
    const Term& term = terms_[index];
    const TypeInfo& seen = types_[typing_.seen[index]];
    typing_.computed[index] = typing_.seen[index];
    if (term.kind == Term::Kind::op) {
      choose_operands(index, 0);
      if (index == 0 || has(term.op, kLanewise | kMixesLanes) || seen.kind != TypeKind::vector) return;
      typing_.computed[index] = seen.scalar;
      return choose_operands(index, 0);
    }
    if (term.arity > 0 && seen.kind == TypeKind::matrix) return;
    if (term.kind == Term::Kind::selection) {
      for (const Type type : shapes(index, {})) {
        typing_.seen[term.args[0]] = type;
        if (types_[type].lanes > 1 && (term.count == 1 || term.count == seen.lanes)) choose_shape(index + 1);
      }
      return;
    }
    for (const uint8_t lane : term.operands()) typing_.seen[lane] = seen.scalar;
    if (term.arity == 0 || term.arity == seen.lanes) choose_shape(index + 1);
  }

  void choose_operands(uint8_t index, size_t position) {
    const Term& term = terms_[index];
    const Type result = typing_.computed[index];
    if (position < term.arity) {
      for (const Type type : shapes(term.args[position], info(term.op).operand_shapes[position])) {
        if (has(term.op, kLanewise) && types_[type].lanes != types_[result].lanes) continue;
        typing_.seen[term.args[position]] = type;
        choose_operands(index, position + 1);
      }
      return;
    }
    std::vector<Type> operands;
    for (const uint8_t inner : term.operands()) operands.push_back(typing_.seen[inner]);
    if (result_type(types_, term.op, operands, result) == result) choose_shape(index + 1);
  }

  void finish() {
    if (++tried_ > kMostInstances)
      fail<Unsupported>("it matches more than {} choices of types", kMostInstances);
    Lowering lowering(module_, rule_, terms_, typing_, dialect_);
    if (lowering.run()) instances_.push_back(std::move(lowering.out));
  }

  Module& module_;
  Types& types_;
  const Rule& rule_;
  std::span<const Term> terms_;
  uint32_t plain_lanes_;
  Dialect dialect_;
  bool is_plain_ =
      treats_lanes_alike(0) && treats_lanes_alike(rule_.replacement) && treats_lanes_alike(rule_.condition);
  std::array<Type, kMaxPatternTerms> scalars_;
  Typing typing_;
  size_t tried_ = 0;
  std::vector<Instance> instances_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Module module_for_instances() {
  Module module;
  module.capabilities = {spv::CapabilityInt8, spv::CapabilityInt16, spv::CapabilityInt64,
                         spv::CapabilityFloat16, spv::CapabilityFloat64};
  return module;
}

std::vector<Instance> instances_of(Module& module, const RuleTables& tables, const Rule& rule,
                                   uint32_t plain_lanes, Dialect dialect) {
  return Enumeration(module, rule, tables.terms_of(rule), plain_lanes, dialect).run();
}

std::string describe_types(const Module& module, const Instance& instance) {
  std::string text;
  for (const Instance::Input& input : instance.inputs) {
    text += format("{}: {}, ", input.name, numeric_type_name(module.types, instance.body[input.param].type));
  }
  return text + "result: " + numeric_type_name(module.types, instance.body[instance.pattern].type);
}

}  // namespace satura
