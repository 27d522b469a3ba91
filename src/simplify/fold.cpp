#include "simplify/fold.h"

#include <algorithm>
#include <array>

#include "eval/evaluate.h"

namespace satura {

// The builder turns a swizzle of constants into a constant, so none is left to look through.
Global fold(Module& module, const Body& body, const Inst& inst) {
  const auto is_known = [&](Value arg) { return body[arg].op == Op::constant || body[arg].op == Op::undef; };
  if (!std::ranges::all_of(inst.args(), is_known) || !module.allows_arithmetic(inst.type)) return {};

  static constexpr Lanes kUndefAsZeros{};
  std::array<Datum, kMaxArity> operands;
  for (size_t i = 0; i < inst.arg_count; ++i) {
    const Inst& arg = body[inst.arg(i)];
    const TypeInfo& type = module.types[arg.type];
    operands[i] = {&type, std::span(kUndefAsZeros).first(type.lanes)};
    if (arg.op == Op::constant) operands[i].lanes = module.globals[arg.global()].lanes;
  }
  const TypeInfo& type = module.types[inst.type];
  const Evaluation result = evaluate(module, inst.op, type, std::span(operands).first(inst.arg_count));
  const Outcome worst = inst.flags.has(flag::kInexact) ? Outcome::approximate : Outcome::exact;
  if (result.outcome > worst) return {};
  return module.globals.numeric(inst.type, std::span(result.lanes).first(type.lanes));
}

}  // namespace satura
