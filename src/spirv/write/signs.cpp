#include "spirv/write/signs.h"

#include <algorithm>
#include "ir/regions.h"

#include "ir/consumers.h"

namespace satura {
namespace {

// Where wgpu takes an operation's sign from types, and not from the opcode.
struct SignRule {
  Sign result = Sign::any;
  Sign operands = Sign::any;  // Of those that share the first one's width.
};

SignRule rule_of(Op op) {
  switch (op) {
    case Op::ineg:
    case Op::sdiv:
    case Op::srem:
    case Op::f2s: return {.result = Sign::signed_};
    case Op::smod:
    case Op::iabs:
    case Op::isign:
    case Op::smin:
    case Op::smax:
    case Op::sclamp:
    case Op::sshr:
    case Op::sfind_msb:
    case Op::sbit_extract:
    case Op::s2s:
    case Op::s2f: return {.result = Sign::signed_, .operands = Sign::signed_};
    case Op::umin:
    case Op::umax:
    case Op::uclamp:
    case Op::ushr:
    case Op::ufind_msb:
    case Op::ubit_extract:
    case Op::u2u:
    case Op::u2f: return {.result = Sign::unsigned_, .operands = Sign::unsigned_};
    case Op::ishl:
    case Op::bit_count:
    case Op::find_lsb: return {.operands = Sign::of_result};
    default: return {};
  }
}

// To cut bits off, either conversion will do.
bool is_narrowing(const Module& module, const Body& body, const Inst& inst) {
  return (inst.op == Op::u2u || inst.op == Op::s2s) &&
         module.types[inst.type].bits < module.types[body[inst.arg(0)].type].bits;
}

// It holds whatever the input's consumers: optimizing may remove the one thing that wgpu refused, and wgpu
// would then compute wrong values in silence. But wgpu has no integers of less than 32 bits.
SignRule rule_of(const Module& module, const Body& body, const Inst& inst) {
  if (!is_arithmetic(inst.op) || is_narrowing(module, body, inst)) return {};
  const auto is_short = [&](Type type) {
    return module.types[type].sort == Sort::integer && module.types[type].bits < 32;
  };
  return is_short(inst.type) || is_short(body[inst.arg(0)].type) ? SignRule() : rule_of(inst.op);
}

class SignChooser {
 public:
  SignChooser(const Module& module, const Function& function)
      : module_(module),
        function_(function),
        body_(function.body),
        nodes_(body_.size()),
        signs_(body_.size()) {}

  Table<Value, Sign> run() {
    for (const Value value : body_.values()) {
      if (!is_integer(value)) continue;
      signs_[value] = fixed_sign(value);
      if (body_[value].flags.has(flag::kSigned)) nodes_[value].votes = 1;
    }
    for (const Value value : body_.values()) {
      const Inst& inst = body_[value];
      if (inst.arg_count == 0) continue;
      if (has(inst.op, kEdge)) {
        for_each_operand(body_, value, [&](Value arg, Value param) { tie(param, arg); });
      } else if (cares_for_signs(inst.op) &&
                 !std::ranges::all_of(inst.args(), [&](Value arg) { return takes_any_sign(arg); })) {
        meet_wishes(value);
      }
    }
    for (const Value value : body_.values()) {
      if (signs_[value] == Sign::any)
        signs_[value] = nodes_[root(value)].votes > 0 ? Sign::signed_ : Sign::unsigned_;
    }
    return std::move(signs_);
  }

 private:
  // A bitcast outweighs any number of mere habits of the input.
  static constexpr int64_t kBitcastWeight = int64_t{1} << 24;

  struct Node {
    Value parent;
    int64_t votes = 0;  // For signed.
  };

  bool is_integer(Value value) const {
    return body_[value].type && module_.types[body_[value].type].sort == Sort::integer;
  }
  const TypeInfo& type_of(Value value) const { return module_.types[body_[value].type]; }
  Sign declared(Type type) const { return sign_of(module_.types[type]); }

  Sign fixed_sign(Value value) const {
    const Inst& inst = body_[value];
    if (value.index < function_.parameters.size()) return declared(function_.parameters[value.index]);
    switch (inst.op) {
      case Op::global: return declared(module_.globals[inst.global()].type);
      case Op::call: return declared(module_.functions[inst.callee()].result);
      case Op::carried: return declared(module_.forms[inst.form()].result);
      case Op::extract: return declared(type_of(inst.arg(0)).member(inst.imm));
      case Op::load: return declared(type_of(inst.arg(0)).element);
      default: break;
    }
    if (has(inst.op, kUnsigned) && !is_narrowing(module_, body_, inst)) return Sign::unsigned_;
    if (const Sign sign = rule_of(module_, body_, inst).result; sign != Sign::any) return sign;
    if (!may_use(module_, feature::kUnsigned)) return Sign::signed_;
    if (!inst.flags.has(flag::kRelaxed)) return Sign::any;
    return inst.flags.has(flag::kSigned) ? Sign::signed_ : Sign::unsigned_;
  }

  Value root(Value value) {
    while (const Value parent = nodes_[value].parent) {
      if (const Value grandparent = nodes_[parent].parent) nodes_[value].parent = grandparent;
      value = parent;
    }
    return value;
  }

  bool takes_any_sign(Value value) const {
    return !is_integer(value) || body_[value].op == Op::constant || body_[value].op == Op::undef;
  }

  void vote(Value value, Sign sign) {
    if (signs_[value] == Sign::any)
      nodes_[root(value)].votes += sign == Sign::signed_ ? kBitcastWeight : -kBitcastWeight;
  }

  void tie(Value result, Value operand) {
    if (takes_any_sign(operand)) return;
    if (signs_[result] != Sign::any) return vote(operand, signs_[result]);
    if (signs_[operand] != Sign::any) return vote(result, signs_[operand]);
    const Value a = root(result);
    const Value b = root(operand);
    if (a == b) return;
    nodes_[a].parent = b;
    nodes_[b].votes += nodes_[a].votes;
  }

  void meet_wishes(Value user) {
    const Inst& inst = body_[user];
    const auto wanted = wanted_signs(module_, function_, inst);
    for (size_t i = 0; i < inst.arg_count; ++i) {
      if (wanted[i] == Sign::any || takes_any_sign(inst.arg(i))) continue;
      if (wanted[i] == Sign::of_result) {
        tie(user, inst.arg(i));
      } else {
        vote(inst.arg(i), wanted[i]);
      }
    }
  }

  const Module& module_;
  const Function& function_;
  const Body& body_;
  Table<Value, Node> nodes_;
  Table<Value, Sign> signs_;  // `any` until it is chosen.
};

}  // namespace

bool cares_for_signs(Op op) {
  if (!is_arithmetic(op)) return op != Op::load && op != Op::access && op != Op::extract;
  return has(op, kSameSign) || op == Op::ldexp || rule_of(op).operands != Sign::any;
}

SmallVector<Sign, 16> wanted_signs(const Module& module, const Function& function, const Inst& inst) {
  SmallVector<Sign, 16> signs(inst.arg_count, inst.op == Op::swizzle ? Sign::of_result : Sign::any);
  const auto want = [&](size_t i, Type declared) {
    if (declared) signs[i] = sign_of(module.types[declared]);
  };
  size_t i = 0;
  switch (inst.op) {
    case Op::store: want(1, module.types[function.body[inst.arg(0)].type].element); break;
    case Op::insert: want(1, module.types[inst.type].member(inst.imm)); break;
    case Op::variable:
    case Op::construct:
      for (; i < inst.arg_count; ++i) want(i, module.types[inst.type].member(i));
      break;
    case Op::return_:
      if (inst.arg_count != 0) want(0, function.result);
      break;
    case Op::call:
      for (const Type parameter : module.functions[inst.callee()].parameters) want(i++, parameter);
      break;
    case Op::carried:
    case Op::halt:
      for (const Operand& operand : module.forms[inst.form()].inst.operands) {
        if (operand.kind == Operand::Kind::value) want(i++, Type(operand.word));
      }
      break;
    case Op::ldexp: signs[1] = Sign::signed_; break;
    default: {
      const Sign sign =
          has(inst.op, kSameSign) ? Sign::of_result : rule_of(module, function.body, inst).operands;
      for (; sign != Sign::any && i < inst.arg_count; ++i) {
        if (info(inst.op).operand_shapes[i].bits == Shape::kShared) signs[i] = sign;
      }
    }
  }
  return signs;
}

Table<Value, Sign> choose_signs(const Module& module, const Function& function) {
  return SignChooser(module, function).run();
}

}  // namespace satura
