#include "passes/spec_expressions.h"

#include <algorithm>
#include <array>

#include "eval/evaluate.h"
#include "ir/constants.h"
#include "ir/spirv_names.h"
#include "simplify/builder.h"
#include "spirv/opcodes.h"

namespace satura {
namespace {

// Nothing here trusts the operands: the reader does not check the types of carried instructions.
class Folder {
 public:
  Folder(Module& module, Type type, std::span<const Operand> operands) : module_(module), type_(type) {
    for (const Operand& operand : operands) {
      if (operand.kind == Operand::Kind::global && module.globals[Global(operand.word)].type) {
        args_.emplace_back(operand.word);
      } else {
        numbers_.push_back(operand.word);
      }
    }
  }

  Global composite() { return numbers_.empty() ? assemble(type_, args_) : Global(); }

  Global operation(uint32_t opcode) {
    if (args_.empty()) return {};
    switch (opcode) {
      case spv::OpCompositeExtract: return extract();
      case spv::OpCompositeInsert: return insert();
      case spv::OpVectorShuffle: return shuffle();
      case spv::OpSelect:
        if (args_.size() == 3 && is_number(args_[0]) && type_of(args_[0]).is_scalar())
          return args_[module_.globals[args_[0]].lanes[0] != 0 ? 1 : 2];
        break;
      default: break;
    }
    if (const Op op = op_for(Encoding::Set::core, opcode); op != Op::nop) return arithmetic(op);
    std::ranges::reverse(args_);
    return mirrored(opcode) == Op::nop ? Global() : arithmetic(mirrored(opcode));
  }

 private:
  const TypeInfo& type_of(Global global) const { return module_.types[module_.globals[global].type]; }
  bool is_number(Global global) const {
    return global && module_.globals[global].kind == GlobalKind::numeric;
  }

  Global assemble(Type type, std::span<const Global> members) {
    const TypeInfo& info = module_.types[type];
    if (members.size() != info.count || members.empty()) return {};
    SmallVector<uint64_t, kMaxLanes> lanes;
    for (size_t i = 0; i < members.size(); ++i) {
      if (!members[i]) return {};
      const GlobalInfo& member = module_.globals[members[i]];
      if (member.kind > GlobalKind::null || member.type != info.member(i)) return {};
      lanes.insert(lanes.end(), member.lanes.begin(), member.lanes.end());
    }
    return info.sort == Sort::none ? module_.globals.composite(type, members)
                                   : module_.globals.numeric(type, lanes);
  }

  Global member(Global whole, uint32_t index) {
    if (!whole || !module_.globals[whole].type || index >= type_of(whole).count) return {};
    const GlobalInfo& info = module_.globals[whole];
    if (info.kind <= GlobalKind::null) return member_of_constant(module_, whole, index);
    const bool is_listed = info.carried.opcode == spv::OpSpecConstantComposite &&
                           index < info.carried.operands.size() &&
                           info.carried.operands[index].kind == Operand::Kind::global;
    return is_listed ? Global(info.carried.operands[index].word) : Global();
  }

  Global extract() {
    Global part = args_[0];
    for (const uint32_t index : numbers_) part = member(part, index);
    return part;
  }

  Global insert() {
    constexpr uint32_t kMostMembers = 256;
    if (args_.size() != 2) return {};
    SmallVector<Global> levels = {args_[1]};
    for (const uint32_t index : numbers_) levels.push_back(member(levels.back(), index));
    Global part = levels.back() ? args_[0] : Global();
    for (size_t depth = numbers_.size(); part && depth-- > 0;) {
      if (type_of(levels[depth]).count > kMostMembers) return {};
      SmallVector<Global> members;
      for (uint32_t i = 0; i < type_of(levels[depth]).count; ++i)
        members.push_back(i == numbers_[depth] ? part : member(levels[depth], i));
      part = assemble(module_.globals[levels[depth]].type, members);
    }
    return part;
  }

  Global shuffle() {
    if (args_.size() != 2) return {};
    const uint32_t count = type_of(args_[0]).count;
    SmallVector<Global> lanes;
    for (const uint32_t lane : numbers_)
      lanes.push_back(lane < count ? member(args_[0], lane) : member(args_[1], lane - count));
    return assemble(type_, lanes);
  }

  // Freezing only some constants leaves the likes of `x * 1`. The rules say if that is an operand or a
  // constant.
  Global simplified(Op op) const {
    if (std::ranges::none_of(args_, [&](Global arg) { return is_number(arg); })) return {};
    Body body;
    Rulebook rules;
    Builder builder(module_, body, 0, rules);
    SmallVector<Value, kMaxArity> args;
    for (const Global arg : args_) args.push_back(builder.leaf(arg));
    const Value result = builder.build({.op = op, .type = module_.types[type_].signless}, args);
    if (const auto same = std::ranges::find(args, result);
        same != args.end() && module_.globals[args_[same - args.begin()]].type == type_)
      return args_[same - args.begin()];
    return body[result].op == Op::constant ? module_.retype(body[result].global(), type_) : Global();
  }

  Global arithmetic(Op op) {
    if (args_.size() != info(op).arity) return {};
    std::array<Type, kMaxArity> types;
    std::array<Datum, kMaxArity> operands;
    for (size_t i = 0; i < args_.size(); ++i) {
      types[i] = type_of(args_[i]).signless;
      operands[i] = {&module_.types[types[i]], module_.globals[args_[i]].lanes};
    }
    const Type signless = module_.types[type_].signless;
    if (result_type(module_.types, op, std::span(types).first(args_.size()), signless) != signless ||
        !module_.allows_arithmetic(type_))
      return {};
    if (!std::ranges::all_of(args_, [&](Global arg) { return is_number(arg); })) return simplified(op);
    const Evaluation result =
        evaluate(module_, op, module_.types[signless], std::span(operands).first(args_.size()));
    if (result.outcome != Outcome::exact) return {};
    return module_.globals.numeric(type_, std::span(result.lanes).first(module_.types[type_].lanes));
  }

  Module& module_;
  Type type_;
  SmallVector<Global> args_;
  SmallVector<uint32_t> numbers_;
};

}  // namespace

Global fold_spec_expression(Module& module, Type type, const Carried& expression) {
  const std::span<const Operand> operands = expression.operands;
  const Global folded = expression.opcode == spv::OpSpecConstantComposite
                            ? Folder(module, type, operands).composite()
                            : Folder(module, type, operands.subspan(1)).operation(operands[0].word);
  return folded && module.globals[folded].type == type ? folded : Global();
}

}  // namespace satura
