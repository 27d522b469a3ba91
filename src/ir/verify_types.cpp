#include "ir/verify_types.h"

#include <array>
#include <spirv/unified1/spirv.hpp>
#include <string>

#include "ir/type_name.h"
#include "support/compiler.h"
#include "support/error.h"

namespace satura {
namespace {

constexpr uint32_t kOpTypeUntypedPointer = 4417;  // Newer than the oldest headers that we build with.

bool is_same_declared_type(const Types& types, Type a, Type b) {
  if (a == b) return true;
  if (!a || !b) return false;
  const TypeInfo& left = types[a];
  const TypeInfo& right = types[b];
  return left.kind == TypeKind::pointer && right.kind == TypeKind::pointer && left.storage == right.storage &&
         left.element == right.element;
}

class TypeChecker {
 public:
  TypeChecker(Module& module, const Function& function, const Inst& inst, Strictness strictness)
      : module_(module),
        types_(module.types),
        function_(function),
        inst_(inst),
        is_lenient_(strictness != Strictness::full) {}

  void check() const {
    if (inst_.type && (inst_.type.index >= types_.size() || types_[inst_.type].signless != inst_.type)) {
      fail("the type of {} is not a signless type of the module", name());
    }
    if (is_arithmetic(inst_.op)) return check_arithmetic();
    if (inst_.op == Op::nop || is_marker(inst_.op) || is_terminator(inst_.op)) expect_result(Type());
    switch (inst_.op) {
      case Op::constant:
      case Op::global: return check_global();
      case Op::undef:
      case Op::param: result(); return expect_count(0);
      case Op::copy:
        expect_count(1);
        return can_be_mended(inst_.type, arg(0)) ? void() : expect_result(arg(0));
      case Op::swizzle: return check_swizzle();
      case Op::construct: return check_construct();
      case Op::extract: expect_count(1); return check_extract();
      case Op::insert: return check_insert();
      case Op::variable: return check_variable();
      case Op::access: return check_access();
      case Op::load:
      case Op::store: return check_memory();
      case Op::call: return check_call();
      case Op::carried:
      case Op::halt: return check_carried();
      case Op::if_: return check_choice(Sort::boolean, "the condition of if is {}, not bool");
      case Op::switch_: return check_choice(Sort::integer, "the selector of switch is {}, not an integer");
      case Op::return_: return check_return();
      case Op::loop: return expect_form_or_none(Form(inst_.detail()));
      case Op::case_:
      case Op::exit:
      case Op::repeat:
      case Op::fallthrough:
      case Op::nop: return;
      default: return expect_count(0);
    }
  }

 private:
  std::string_view name() const { return info(inst_.op).name; }
  std::string text(Type type) const { return describe(types_, type); }
  std::string value_text(Type type) const { return text(type ? types_[type].signless : type); }
  Type arg(size_t i) const { return function_.body[inst_.arg(i)].type; }
  Type unless_void(Type type) const { return type && types_[type].kind == TypeKind::void_ ? Type() : type; }

  const TypeInfo& result() const {
    if (!unless_void(inst_.type)) fail("{} needs a result type that is not void", name());
    return types_[inst_.type];
  }

  void expect_count(size_t count) const {
    if (inst_.arg_count == count) return;
    fail("{} has {} operand{}, not {}", name(), inst_.arg_count, inst_.arg_count == 1 ? "" : "s", count);
  }

  [[noreturn]] void reject_arg(size_t i, std::string_view wanted) const {
    fail("operand {} of {} is {}, not {}", i + 1, name(), text(arg(i)), wanted);
  }

  void expect_arg(size_t i, Type wanted) const {
    if (!is_same_value_type(types_, arg(i), wanted)) reject_arg(i, value_text(wanted));
  }

  void expect_result(Type actual) const {
    if (is_same_value_type(types_, inst_.type, actual)) return;
    fail("{} gives {}, not {}", name(), value_text(actual), text(inst_.type));
  }

  void expect_form_or_none(Form form) const {
    if (form && form.index >= module_.forms.keys().size()) fail("{} has an unknown form", name());
  }

  void check_arithmetic() const {
    const size_t arity = info(inst_.op).arity;
    expect_count(arity);
    std::array<Type, kMaxArity> storage;
    const std::span<Type> operands(storage.data(), arity);
    for (size_t i = 0; i < arity; ++i) operands[i] = arg(i);
    const Type actual = result_type(types_, inst_.op, operands, inst_.type);
    if (!actual) explain_arithmetic(operands);
    expect_result(actual);
  }

  // Blames one operand if another type in its place would mend the instruction.
  [[noreturn]] SATURA_COLD void explain_arithmetic(std::span<Type> operands) const {
    for (size_t i = operands.size(); i-- > 0;) {
      for (size_t source = 0; source <= operands.size(); ++source) {
        operands[i] = source == 0 ? inst_.type : arg(source - 1);
        if (!operands[i]) continue;
        const Type mended = result_type(types_, inst_.op, operands, inst_.type);
        if (mended && (mended == inst_.type || !inst_.type)) reject_arg(i, text(operands[i]));
      }
      operands[i] = arg(i);
    }
    std::string list;
    for (const Type operand : operands) list += (list.empty() ? "" : " and ") + text(operand);
    fail("{} cannot make {} from {}", name(), inst_.type ? text(inst_.type) : "a value", list);
  }

  void check_global() const {
    expect_count(0);
    result();
    if (inst_.global().index >= module_.globals.size()) fail("{} names an unknown global", name());
    const GlobalInfo& global = module_.globals[inst_.global()];
    const bool fits = inst_.op == Op::constant
                          ? global.kind <= GlobalKind::null
                          : global.kind == GlobalKind::variable || global.kind == GlobalKind::carried;
    if (!fits) fail("{} names the wrong kind of global", name());
    expect_result(global.type);
  }

  bool can_be_mended(Type a, Type b) const {
    if (!is_lenient_ || !a || types_[a].kind != types_[b].kind) return false;
    return types_[a].kind == TypeKind::pointer
               ? unless_void(types_[a].element) && unless_void(types_[b].element)
               : types_[a].is_aggregate();
  }

  void check_swizzle() const {
    const TypeInfo& made = result();
    if (!made.is_scalar_or_vector()) fail("swizzle cannot make {}", text(inst_.type));
    if (inst_.arg_count != made.lanes) fail("{} lanes are given for {}", inst_.arg_count, text(inst_.type));
    for (size_t i = 0; i < made.lanes; ++i) {
      const TypeInfo& source = types_[arg(i)];
      if (!source.is_scalar_or_vector() || source.sort != made.sort || source.bits != made.bits) {
        fail("lane {} of {} cannot come from {}", i, text(inst_.type), text(arg(i)));
      }
      if (inst_.lanes()[i] >= source.lanes) fail("{} has no lane {}", text(arg(i)), inst_.lanes()[i]);
    }
  }

  // We do not know the members of carried types, nor of vectors of them.
  static bool is_opaque(const TypeInfo& type) {
    return type.kind == TypeKind::carried || (type.kind == TypeKind::vector && type.sort == Sort::none);
  }

  static bool has_specialized_length(const TypeInfo& type) {
    return type.kind == TypeKind::array && type.count == 0 && type.length;
  }

  Type member(Type aggregate, uint64_t index) const {
    const TypeInfo& type = types_[aggregate];
    if (!type.is_aggregate()) fail("{} needs a matrix, array or struct, not {}", name(), text(aggregate));
    if (index >= type.count && !has_specialized_length(type))
      fail("{} has no member {}", text(aggregate), index);
    return type.member(index);
  }

  void check_construct() const {
    const TypeInfo& made = result();
    if (is_opaque(made)) return;
    if (!made.is_aggregate()) fail("construct cannot make {}", text(inst_.type));
    if (!has_specialized_length(made)) expect_count(made.count);
    for (size_t i = 0; i < inst_.arg_count; ++i) expect_arg(i, made.member(i));
  }

  void check_extract() const {
    if (!is_opaque(types_[arg(0)])) expect_result(member(arg(0), inst_.imm));
    result();
  }

  void check_insert() const {
    expect_count(2);
    if (!is_opaque(types_[arg(0)])) expect_arg(1, member(arg(0), inst_.imm));
    expect_result(arg(0));
  }

  void check_variable() const {
    const TypeInfo& pointer = result();
    if (pointer.kind != TypeKind::pointer || pointer.storage != spv::StorageClassFunction ||
        !pointer.element) {
      fail("a function's variable must be a pointer into Function storage");
    }
    if (inst_.arg_count == 0) return;
    expect_count(1);
    expect_arg(0, pointer.element);
  }

  Type pointee() const {
    const TypeInfo& pointer = types_[arg(0)];
    if (pointer.kind != TypeKind::pointer || !unless_void(pointer.element))
      reject_arg(0, "a pointer to data");
    return pointer.element;
  }

  // What index `i` selects. None inside an opaque type.
  Type step(Type outer, size_t i) const {
    const TypeInfo& index = types_[arg(i)];
    if (index.kind != TypeKind::integer) reject_arg(i, "an integer");
    if (!outer || types_[outer].kind == TypeKind::carried) return {};
    const TypeInfo& type = types_[outer];
    if (type.kind == TypeKind::structure) {
      const Inst& number = function_.body[inst_.arg(i)];
      if (number.op != Op::constant)
        fail("operand {} of access indexes a struct, so it must be a constant", i + 1);
      const GlobalInfo& constant = module_.globals[number.global()];
      return member(outer, constant.lanes.empty() ? 0 : constant.lanes[0]);
    }
    if (!type.is_aggregate() && type.kind != TypeKind::vector) {
      fail("operand {} of access indexes {}, which has no members", i + 1, text(outer));
    }
    return type.element;
  }

  void check_access() const {
    if (inst_.arg_count == 0) fail("access needs a pointer");
    Type reached = pointee();
    for (size_t i = 1; i < inst_.arg_count; ++i) reached = step(reached, i);
    const TypeInfo& made = result();
    if (made.kind != TypeKind::pointer) fail("access gives a pointer, not {}", text(inst_.type));
    if (can_be_mended(inst_.type, arg(0))) return;
    if (made.storage != types_[arg(0)].storage) fail("access cannot change its pointer's storage class");
    if (reached && !is_same_declared_type(types_, reached, made.element)) {
      fail("access gives a pointer to {}, not to {}", text(reached), text(made.element));
    }
  }

  void check_memory() const {
    const bool is_load = inst_.op == Op::load;
    expect_count(is_load ? 1 : 2);
    expect_form_or_none(inst_.form());
    if (is_load) {
      result();
    } else {
      expect_result(Type());
    }
    if (types_[arg(0)].carried.opcode == kOpTypeUntypedPointer) return;
    if (can_be_mended(is_load ? inst_.type : arg(1), pointee())) return;
    if (is_load) return expect_result(pointee());
    expect_arg(1, pointee());
  }

  void check_call() const {
    if (!module_.functions.contains(inst_.callee()) || module_.functions[inst_.callee()].is_removed) {
      fail("call names an unknown function");
    }
    const Function& callee = module_.functions[inst_.callee()];
    expect_count(callee.parameters.size());
    for (size_t i = 0; i < inst_.arg_count; ++i) {
      if (types_[arg(i)].kind != TypeKind::pointer || !can_be_mended(arg(i), callee.parameters[i]))
        expect_arg(i, callee.parameters[i]);
    }
    expect_result(unless_void(callee.result));
  }

  void check_return() const {
    const Type wanted = unless_void(function_.result);
    if (inst_.arg_count > 1) expect_count(wanted ? 1 : 0);
    const Type given = inst_.arg_count == 0 ? Type() : arg(0);
    if (is_same_value_type(types_, given, wanted)) return;
    fail("return gives {}, but the function returns {}", text(given), value_text(wanted));
  }

  void check_carried() const {
    if (!inst_.form()) fail("{} has no form", name());
    expect_form_or_none(inst_.form());
    const FormInfo& form = module_.forms[inst_.form()];
    size_t count = 0;
    for (const Operand& operand : form.inst.operands) {
      if (operand.kind != Operand::Kind::value) continue;
      if (count < inst_.arg_count) expect_arg(count, Type(operand.word));
      ++count;
    }
    expect_count(count);
    if (inst_.type || unless_void(form.result)) expect_result(form.result);
    if (!form.effects.empty() && !inst_.is_pinned()) fail("a carried instruction floats, but is not pure");
  }

  void check_choice(Sort sort, fmt::format_string<std::string> complaint) const {
    expect_count(1);
    const TypeInfo& type = types_[arg(0)];
    if (type.sort != sort || !type.is_scalar()) fail(complaint, text(arg(0)));
  }

  const Module& module_;
  Types& types_;
  const Function& function_;
  const Inst& inst_;
  bool is_lenient_;
};

}  // namespace

bool is_same_value_type(const Types& types, Type a, Type b) {
  return a == b || (a && b && is_same_declared_type(types, types[a].signless, types[b].signless));
}

void verify_types(Module& module, const Function& function, const Inst& inst, Strictness strictness) {
  TypeChecker(module, function, inst, strictness).check();
}

}  // namespace satura
