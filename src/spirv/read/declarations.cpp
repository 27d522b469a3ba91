#include "spirv/read/declarations.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/instruction_sets.h"
#include "support/bits.h"

namespace satura {
namespace {

using Kind = Definition::Kind;

bool is_plain_constant(const GlobalInfo& global) { return global.kind <= GlobalKind::undef; }

class DeclarationReader {
 public:
  DeclarationReader(ReadContext& context, const Instruction& inst, const ConstantHook& declare_constant)
      : context_(context),
        types_(context.module().types),
        globals_(context.module().globals),
        inst_(inst),
        declare_constant_(declare_constant) {}

  void read() {
    if (inst_.opcode() == spv::OpTypeForwardPointer) {
      if (context_.definition(inst_[0]).kind != Kind::pending) fail("%{} is already defined", inst_[0]);
      context_.define(inst_[0], Kind::type, types_.add_forward_pointer(inst_[1]).index);
    } else if (inst_.result == 0) {
      refuse();
    } else if (inst_.spec->name.starts_with("OpType")) {
      context_.define(inst_.result, Kind::type, read_type().index);
    } else {
      const Type type = inst_.spec->has_type ? context_.type(inst_.type) : Type();
      context_.define(inst_.result, Kind::global, read_global(type).index, type);
    }
  }

 private:
  [[noreturn]] void refuse() const {
    constexpr uint32_t kFirstExtensionOpcode = 4096;
    if (inst_.opcode() < kFirstExtensionOpcode) fail("it cannot stand outside a function");
    fail<Unsupported>("satura cannot hold it outside a function");
  }

  Type read_type() {
    if (const Definition& entry = context_.definition(inst_.result); entry.kind == Kind::type) {
      return complete_pointer(Type(entry.index));
    }
    TypeInfo info = describe_type();
    const bool may_repeat = info.kind >= TypeKind::array;
    const bool is_nominal =
        info.kind == TypeKind::structure || (may_repeat && context_.is_decorated(inst_.result));
    return is_nominal ? types_.add_nominal(std::move(info)) : types_.intern(std::move(info));
  }

  Type complete_pointer(Type pointer) {
    if (inst_.opcode() != spv::OpTypePointer) fail<Unsupported>("only typed pointers can be declared ahead");
    if (types_[pointer].storage != inst_[0]) fail("its storage class differs from its forward declaration");
    const Type pointee = context_.type(inst_[1]);
    if (types_[pointee].kind == TypeKind::pointer) fail("a forward pointer cannot point to a pointer");
    types_.set_pointee(pointer, pointee);
    return pointer;
  }

  TypeInfo describe_type() {
    context_.check_operands(inst_);
    switch (inst_.opcode()) {
      case spv::OpTypeVoid: return {};
      case spv::OpTypeBool: return {.kind = TypeKind::boolean};
      case spv::OpTypeInt:
        if (!has_width(8)) break;
        return {
            .kind = TypeKind::integer, .bits = static_cast<uint8_t>(inst_[0]), .is_signed = inst_[1] != 0};
      case spv::OpTypeFloat:
        if (!has_width(16) || inst_.operands.size() > 1) break;
        return {.kind = TypeKind::floating, .bits = static_cast<uint8_t>(inst_[0])};
      case spv::OpTypeVector:
        if (inst_[1] < (context_.module().has_capability(newer::kCapabilityLongVector) ? 1 : 2))
          fail("a vector needs at least two components");
        if (inst_[1] == 1) fail<Unsupported>("satura cannot hold a vector of one component");
        if (inst_[1] > kMaxLanes || types_[member(0)].kind == TypeKind::carried) break;
        if (!types_[member(0)].is_scalar()) fail("a vector's components must be scalars");
        return {.kind = TypeKind::vector, .count = inst_[1], .element = member(0)};
      case spv::OpTypeMatrix:
        if (types_[member(0)].kind == TypeKind::carried) break;
        return describe_matrix();
      case spv::OpTypeArray: return describe_array();
      case spv::OpTypeRuntimeArray: return {.kind = TypeKind::array, .element = member(0)};
      case spv::OpTypeStruct: {
        TypeInfo info{.kind = TypeKind::structure};
        info.members.reserve(inst_.operands.size());
        for (size_t i = 0; i < inst_.operands.size(); ++i) info.members.push_back(member(i));
        return info;
      }
      case spv::OpTypePointer:
        return {.kind = TypeKind::pointer, .storage = inst_[0], .element = context_.type(inst_[1])};
      default: break;
    }
    return {.kind = TypeKind::carried, .carried = context_.carry(inst_)};
  }

  bool has_width(uint32_t least) const {
    return std::has_single_bit(inst_[0]) && inst_[0] >= least && inst_[0] <= 64;
  }

  Type member(size_t operand) {
    const Type type = context_.type(inst_[operand]);
    if (types_[type].kind == TypeKind::void_) fail("a member cannot be void");
    return type;
  }

  TypeInfo describe_matrix() {
    const TypeInfo& column = types_[member(0)];
    if (column.kind != TypeKind::vector || column.sort != Sort::floating || column.lanes > 4) {
      fail("a matrix's columns must be vectors of two to four floats");
    }
    if (inst_[1] < 2 || inst_[1] > 4) fail("a matrix needs two to four columns");
    return {.kind = TypeKind::matrix, .count = inst_[1], .element = member(0)};
  }

  TypeInfo describe_array() {
    TypeInfo info{.kind = TypeKind::array, .element = member(0), .length = context_.global(inst_[1])};
    const GlobalInfo& length = globals_[info.length];
    if (!length.type || types_[length.type].kind != TypeKind::integer) fail("its length is not an integer");
    if (length.kind != GlobalKind::numeric) return info;
    if (length.lanes[0] == 0) fail("its length is zero");
    if (length.lanes[0] <= std::numeric_limits<uint32_t>::max())
      info.count = static_cast<uint32_t>(length.lanes[0]);
    return info;
  }

  Global read_global(Type type) {
    Global known;
    switch (inst_.opcode()) {
      case spv::OpConstantTrue:
      case spv::OpConstantFalse:
        if (types_[type].kind != TypeKind::boolean) fail("its type is not a boolean");
        known = scalar(type, inst_.opcode() == spv::OpConstantTrue ? 1 : 0);
        break;
      case spv::OpConstant: known = read_number(type); break;
      case spv::OpConstantComposite: known = read_composite(type); break;
      case spv::OpConstantNull: known = context_.module().zero(type); break;
      case spv::OpUndef: known = globals_.undef(type); break;
      case spv::OpSpecConstantTrue:
      case spv::OpSpecConstantFalse:
      case spv::OpSpecConstant:
      case spv::OpSpecConstantComposite:
      case spv::OpSpecConstantOp:
        if (!declare_constant_) break;
        return declare_constant_(context_.module(), {.type = type,
                                                     .carried = context_.carry(inst_),
                                                     .annotations = context_.annotations(inst_.result)});
      case spv::OpVariable: return read_variable(type);
      case spv::OpExtInstImport: check_instruction_set(); break;
      case spv::OpExtInst:
      case newer::kOpExtInstWithForwardRefs:
        // `finish_declaration` reads the operands, since some may be defined further on.
        return globals_.add({.type = type, .carried = {.opcode = inst_.opcode()}, .is_kept = true});
      case spv::OpString:
      case newer::kOpUntypedVariable: break;
      default:
        if (inst_.opcode() == newer::kOpGraphConstant ||
            inst_.spec->name.find("Constant") == std::string_view::npos) {
          refuse();
        }
    }
    return known ? known : globals_.add({.type = type, .carried = context_.carry(inst_)});
  }

  Global scalar(Type type, uint64_t bits) { return globals_.numeric(type, std::span(&bits, 1)); }

  Global read_number(Type type) {
    const TypeInfo& info = types_[type];
    if (info.kind == TypeKind::carried) return {};
    if (!info.is_scalar() || info.sort == Sort::boolean) fail("its type is not an integer or a float");
    inst_.expect_operands(info.bits == 64 ? 2 : 1);
    return scalar(type,
                  info.bits == 64 ? uint64_t{inst_[1]} << 32 | inst_[0] : inst_[0] & low_mask(info.bits));
  }

  Global read_composite(Type type) {
    const TypeInfo& info = types_[type];
    if (info.kind == TypeKind::carried || (info.kind == TypeKind::array && info.count == 0)) return {};
    if (!info.is_aggregate() && info.kind != TypeKind::vector) fail("its type is not a composite");
    inst_.expect_operands(info.count);

    SmallVector<Global, 16> members;
    for (const uint32_t id : inst_.operands) {
      members.push_back(context_.global(id));
      if (globals_[members.back()].type != info.member(members.size() - 1))
        fail("%{} has the wrong type", id);
    }
    if (!std::ranges::all_of(members, [&](Global member) { return is_plain_constant(globals_[member]); }))
      return {};
    if (info.sort == Sort::none) return globals_.composite(type, members);

    // Undefined lanes stay zero.
    Lanes lanes{};
    for (size_t i = 0; i < members.size(); ++i) {
      std::ranges::copy(globals_[members[i]].lanes, &lanes[i * types_[info.element].lanes]);
    }
    return globals_.numeric(type, std::span(lanes).first(info.lanes));
  }

  Global read_variable(Type type) {
    const TypeInfo& pointer = types_[type];
    if (pointer.kind != TypeKind::pointer || pointer.storage != inst_[0] || !pointer.element) {
      fail("its type is not a pointer to its storage class");
    }
    if (inst_[0] == spv::StorageClassFunction) fail("a Function variable cannot stand outside a function");
    GlobalInfo info{.kind = GlobalKind::variable, .type = type};
    context_.check_operands(inst_);
    if (inst_.operands.size() > 1) {
      info.members.push_back(context_.global(inst_[1]));
      if (globals_[info.members[0]].type != pointer.element) fail("its initializer has the wrong type");
    }
    return globals_.add(std::move(info));
  }

  void check_instruction_set() {
    const std::string name = decode_string(context_.carry(inst_).operands);
    if (classify_instruction_set(name) == ExtendedSet::unknown) {
      fail<Unsupported>("satura does not know the instruction set {:?}", name);
    }
  }

  ReadContext& context_;
  Types& types_;
  Globals& globals_;
  const Instruction& inst_;
  const ConstantHook& declare_constant_;
};

void annotate_global(ReadContext& context, const Instruction& inst, Annotations notes) {
  Globals& globals = context.module().globals;
  const Global global = context.global(inst.result);
  GlobalInfo& info = globals.edit(global);
  const bool is_needed_unused =
      has_decoration(notes, spv::DecorationLinkageAttributes) ||
      (info.kind != GlobalKind::variable && has_decoration(notes, spv::DecorationBuiltIn));
  if (!is_plain_constant(info)) {
    // Several ids may stand for one specialization constant. The first has the decorations that count.
    info.is_kept |= is_needed_unused;
    if (info.annotations.empty()) info.annotations = std::move(notes);
  } else if (is_needed_unused) {
    // Equal constants are one, so the decoration gets a declaration of its own.
    Carried own = context.carry(inst);
    if (own.opcode == spv::OpSpecConstantComposite) own.opcode = spv::OpConstantComposite;
    globals.add({.type = info.type, .carried = std::move(own), .annotations = notes, .is_kept = true});
  } else if (info.annotations.empty() && notes[0].opcode == spv::OpName) {
    info.annotations = {notes[0]};
  }
}

}  // namespace

void read_declaration(ReadContext& context, const Instruction& inst, const ConstantHook& declare_constant) {
  DeclarationReader(context, inst, declare_constant).read();
}

void finish_declaration(ReadContext& context, const Instruction& inst) {
  Module& module = context.module();
  if (inst.opcode() == spv::OpTypeForwardPointer) {
    if (!module.types[context.type(inst[0])].element) fail("the pointer is never defined");
    return;
  }
  if (inst.opcode() == spv::OpExtInst || inst.opcode() == newer::kOpExtInstWithForwardRefs) {
    Carried carried = context.carry(inst);
    if (instruction_set_of(module, carried.operands[0]) < ExtendedSet::non_semantic) {
      fail("only a non-semantic instruction can stand outside a function");
    }
    module.globals.edit(context.global(inst.result)).carried = std::move(carried);
  }
  if (!context.has_notes(inst.result)) return;

  Annotations notes = context.annotations(inst.result);
  if (context.definition(inst.result).kind == Kind::global)
    return annotate_global(context, inst, std::move(notes));
  const Type type = context.type(inst.result);
  for (const Carried& note : notes) {
    const bool is_for_member = note.opcode == spv::OpMemberDecorate || note.opcode == spv::OpMemberName;
    if (is_for_member && note.operands[0].word >= module.types[type].members.size()) {
      fail("it has no member {} to name or decorate", note.operands[0].word);
    }
  }
  if (module.types.annotations(type).empty()) module.types.annotations(type) = std::move(notes);
}

}  // namespace satura
