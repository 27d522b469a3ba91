#include "tests/rules/sampler.h"

#include <array>
#include <cmath>
#include <limits>
#include <random>
#include <spirv/unified1/spirv.hpp>
#include <vector>

#include "eval/evaluate.h"
#include "rules/matcher.h"
#include "simplify/builder.h"
#include "support/bits.h"
#include "support/format.h"

namespace satura::test {
namespace {

constexpr int kInstances = 120, kMaxFired = 24, kInputs = 16;

struct Result {
  Lanes lanes{};
  uint32_t undefined = 0;  // A mask.
  bool traps = false, met_nan = false, met_infinity = false, met_extreme = false;
};

class Sampler {
 public:
  Sampler(const RuleTables& tables, const Rule& rule)
      : tables_(tables), rule_(rule), terms_(tables.terms_of(rule)) {
    module_.capabilities = {spv::CapabilityInt8, spv::CapabilityInt16, spv::CapabilityInt64,
                            spv::CapabilityFloat16, spv::CapabilityFloat64};
  }

  Samples run() {
    // An odometer over the lane types of the terms that others take theirs from.
    std::vector<std::vector<Type>> choices(rule_.pattern_size);
    size_t combinations = 1;
    for (size_t i = 0; i < choices.size(); ++i) {
      if (terms_[i].like != i) continue;
      choices[i] = lane_types(terms_[i]);
      combinations *= choices[i].size();
    }
    for (size_t combination = 0; combination < combinations && samples_.counterexample.empty();
         ++combination) {
      for (size_t i = 0, rest = combination; i < choices.size(); ++i) {
        const std::vector<Type>& own = choices[i];
        scalars_[i] = own.empty() ? scalars_[terms_[i].like] : own[rest % own.size()];
        rest /= std::max<size_t>(own.size(), 1);
      }
      for (int i = 0, fired = 0; i < kInstances && fired < kMaxFired; ++i)
        fired += try_instance(i % 2 == 0 ? 1 : 3) ? 1 : 0;
    }
    return samples_;
  }

 private:
  std::vector<Type> lane_types(const Term& term) {
    std::vector<Type> types;
    for (const Sort sort : {Sort::boolean, Sort::integer, Sort::floating}) {
      for (const uint32_t bits : {1, 8, 16, 32, 64}) {
        const bool exists = (sort == Sort::boolean) == (bits == 1) && (sort != Sort::floating || bits >= 16);
        const bool fits =
            (term.sort == Sort::none || term.sort == sort) && (term.bits == 0 || term.bits == bits);
        if (exists && fits) types.push_back(module_.types.numeric(sort, bits));
      }
    }
    return types;
  }

  uint64_t draw(const TypeInfo& type) {
    if (type.sort == Sort::boolean) return random_() % 2;
    if (type.sort == Sort::integer) {
      const uint64_t bit = uint64_t{1} << (random_() % type.bits);
      const std::array<uint64_t, 8> kinds = {random_() % 4,
                                             random_() % 9,
                                             -(random_() % 3),
                                             bit,
                                             bit - 1,
                                             -bit,
                                             low_mask(type.bits - 1) + random_() % 2,
                                             random_()};
      return kinds[random_() % kinds.size()] & low_mask(type.bits);
    }
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    const std::array<double, 10> kinds = {0,
                                          1,
                                          0.5,
                                          2,
                                          3,
                                          0.25,
                                          static_cast<double>(random_() % 4096) / 1021,
                                          static_cast<double>(random_() % 64) / 8,
                                          0.7,
                                          random_() % 2 == 0 ? kInfinity : std::nan("")};
    const double magnitude = kinds[random_() % kinds.size()];
    return encode_float(random_() % 3 == 0 ? -magnitude : magnitude, type.bits);
  }

  Lanes draw_lanes(Type type) {
    Lanes lanes;
    lanes.fill(draw(module_.types[type]));
    if (random_() % 2 == 0) return lanes;
    for (uint32_t lane = 1; lane < module_.types[type].lanes; ++lane) lanes[lane] = draw(module_.types[type]);
    return lanes;
  }

  Type shaped(size_t term, Shape shape, uint32_t shared_lanes) {
    Types& types = module_.types;
    if (shape.lanes == Shape::kMatrix) return types.matrix(types.with_lanes(scalars_[term], 3), 3);
    const bool is_shared = shape.lanes == Shape::kShared || shape.lanes == Shape::kAny;
    return types.with_lanes(scalars_[term], is_shared ? shared_lanes : shape.lanes);
  }

  // NOLINTBEGIN(misc-no-recursion): no deeper than a rule.
  // None if the types do not fit. Where a vector is wanted of a scalar op, a swizzle repeats it.
  Value instantiate(Builder& builder, size_t index, Type type, uint32_t lanes) {
    const Term& term = terms_[index];
    Value value;
    if (term.kind == Term::Kind::bound) {
      value = values_[term.args[0]];
    } else if (term.kind == Term::Kind::variable) {
      value = builder.append({.op = Op::param, .type = type});
    } else if (term.kind == Term::Kind::op) {
      value = instantiate_op(builder, index, lanes);
    } else {
      Lanes bits = draw_lanes(type);
      if (term.kind == Term::Kind::literal && !encode_literal(term, module_.types[type].bits, bits[0]))
        return {};
      if (term.kind == Term::Kind::literal) bits.fill(Lanes(bits)[0]);
      value = builder.constant(type, bits);
    }
    if (value && type && builder.type_of(value).lanes == 1 && module_.types[type].kind == TypeKind::vector) {
      value = builder.swizzle(value, LaneMap(), lanes);
    }
    return values_[index] = value;
  }

  Value instantiate_op(Builder& builder, size_t index, uint32_t lanes) {
    const Term& term = terms_[index];
    const OpInfo& row = info(term.op);
    std::vector<Value> args;
    std::vector<Type> types;
    for (size_t i = 0; i < term.arity; ++i) {
      args.push_back(
          instantiate(builder, term.args[i], shaped(term.args[i], row.operand_shapes[i], lanes), lanes));
      if (!args.back()) return {};
      types.push_back(builder.body()[args.back()].type);
    }
    const Type type = result_type(module_.types, term.op, types, shaped(index, row.result, lanes));
    if (!type || !builder.licence().has_op(term.op, types[0], type)) return {};
    const Flags guard = has(term.op, kTraps) ? flag::kGuarded : Flags();
    return builder.append({.op = term.op, .flags = rule_.needs | guard, .type = type}, args);
  }
  // NOLINTEND(misc-no-recursion)

  bool try_instance(uint32_t lanes) {
    Body body;
    // With no rules of its own, the builder leaves the replacement as it is written.
    const std::vector<uint32_t> no_buckets(tables_.bucket_starts.size());
    Rulebook rules({.rules = tables_.rules, .bucket_starts = no_buckets});
    Builder builder(module_, body, 0, rules);
    const Value before = instantiate(builder, 0, {}, lanes);
    if (!before) return false;

    const Inst root = body[before];
    Value after;
    const PlainValues values{body};
    Matcher matcher(module_, body, builder.licence(), builder.facts(), values, [&](const Match& match) {
      if (match.rule == &rule_) after = build_replacement(builder, match, root);
      return static_cast<bool>(after);
    });
    if (!matcher.find(tables_, rule_.kind, root)) return false;
    for (int i = 0; i < kInputs && samples_.counterexample.empty(); ++i) compare(body, before, after);
    return true;
  }

  Result compute(const Body& body, const Inst& inst, const Table<Value, Result>& results) {
    Result result;
    const TypeInfo& type = module_.types[inst.type];
    std::vector<Datum> operands;
    for (const Value arg : inst.args()) {
      const Result& operand = results[arg];
      const TypeInfo& operand_type = module_.types[body[arg].type];
      operands.push_back({&operand_type, std::span(operand.lanes).first(operand_type.lanes)});
      result.traps |= operand.traps;
      result.met_nan |= operand.met_nan;
      result.met_infinity |= operand.met_infinity;
      result.met_extreme |= operand.met_extreme;
      if (operand.undefined != 0) result.undefined |= has(inst.op, kLanewise) ? operand.undefined : ~0U;
    }
    if (inst.op == Op::param) result.lanes = draw_lanes(inst.type);
    if (inst.op == Op::constant)
      std::ranges::copy(module_.globals[inst.global()].lanes, result.lanes.begin());
    for (size_t lane = 0; inst.op == Op::swizzle && lane < inst.arg_count; ++lane) {
      result.lanes[lane] = operands[lane].lanes[inst.lanes()[lane]];
    }
    if (is_arithmetic(inst.op)) {
      const Evaluation evaluation = evaluate(module_, inst.op, type, operands);
      result.lanes = evaluation.lanes;
      result.undefined |= evaluation.undefined_lanes;
      result.traps |= evaluation.outcome == Outcome::trap;
    }
    for (size_t lane = 0; type.sort == Sort::floating && lane < type.lanes; ++lane) {
      const double magnitude = std::fabs(decode_float(result.lanes[lane], type.bits));
      result.met_nan |= std::isnan(magnitude);
      result.met_infinity |= std::isinf(magnitude);
      result.met_extreme |= !(magnitude < 64) || (magnitude != 0 && magnitude < 1.0 / 64);
    }
    return result;
  }

  bool agree(const TypeInfo& type, uint64_t before, uint64_t after) const {
    if (before == after || type.sort != Sort::floating) return before == after;
    const double x = decode_float(before, type.bits);
    const double y = decode_float(after, type.bits);
    if (std::isnan(x) && std::isnan(y)) return true;
    if (!rule_.needs.has_any(flag::kInexact)) return x == y && rule_.needs.has(flag::kNoSignedZero);
    return std::fabs(x - y) <= (type.bits == 16 ? 0.1 : 1e-4) * std::max(1.0, std::fabs(x));
  }

  void compare(const Body& body, Value before, Value after) {
    Table<Value, Result> results;
    for (const Value value : body.values()) results.add(compute(body, body[value], results));
    const Result& old = results[before];
    const Result& fresh = results[after];
    const bool is_excused = (old.met_nan && rule_.needs.has(flag::kNoNan)) ||
                            (old.met_infinity && rule_.needs.has(flag::kNoInf)) ||
                            (old.met_extreme && rule_.needs.has_any(flag::kInexact));
    if (old.traps || is_excused) return;

    const TypeInfo& type = module_.types[body[before].type];
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      if ((old.undefined >> lane & 1) != 0) continue;
      ++samples_.compared;
      const bool is_defined = !fresh.traps && (fresh.undefined >> lane & 1) == 0;
      if (is_defined && agree(type, old.lanes[lane], fresh.lanes[lane])) continue;
      samples_.counterexample = format("in lane {}, %{} became %{}:", lane, before.index, after.index);
      for (const Value value : body.values()) {
        const TypeInfo& shown = module_.types[body[value].type];
        samples_.counterexample += format(" %{} = {}@{} {:#x};", value.index, info(body[value].op).name,
                                          shown.bits, results[value].lanes[lane % shown.lanes]);
      }
      return;
    }
  }

  const RuleTables& tables_;
  const Rule& rule_;
  std::span<const Term> terms_;
  Module module_;
  std::mt19937_64 random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same samples on every run.
  std::array<Type, kMaxPatternTerms> scalars_;
  std::array<Value, kMaxPatternTerms> values_;
  Samples samples_;
};

}  // namespace

Samples sample_rule(const RuleTables& tables, const Rule& rule) { return Sampler(tables, rule).run(); }

}  // namespace satura::test
