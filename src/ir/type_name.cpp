#include "ir/type_name.h"

#include <spirv/unified1/spirv.hpp>

#include "support/format.h"
#include "support/printable.h"

namespace satura {
namespace {

// Pointers can form cycles, and a reader needs only the outer levels.
constexpr int kDescribedLevels = 3;

std::string describe_struct(const TypeInfo& info) {
  for (const Carried& note : info.annotations) {
    if (note.opcode == spv::OpName) return "struct " + printable(decode_string(note.operands));
  }
  return format("a struct of {}", info.count);
}

}  // namespace

std::string numeric_type_name(const Types& types, Type type) {
  const TypeInfo& info = types[type];
  const char letter = info.sort == Sort::floating ? 'f' : info.is_signed ? 's' : 'i';
  std::string name = info.sort == Sort::boolean ? "bool" : format("{}{}", letter, info.bits);
  if (info.kind == TypeKind::matrix) name += format("x{}", types[info.element].count);
  if (!info.is_scalar()) name += format("x{}", info.count);
  return name;
}

std::string describe(const Types& types, Type type) {
  std::string text;
  for (int level = 0; level < kDescribedLevels; ++level) {
    if (!type) return text + "nothing";
    const TypeInfo& info = types[type];
    if (info.sort != Sort::none) return text + numeric_type_name(types, type);
    switch (info.kind) {
      case TypeKind::void_: return text + "void";
      case TypeKind::structure: return text + describe_struct(info);
      case TypeKind::pointer: text += "a pointer to "; break;
      case TypeKind::array:
        text += info.count == 0 ? "an array of " : format("an array of {} ", info.count);
        break;
      default: return text + "an opaque type";
    }
    type = info.element;
  }
  return text + "...";
}

}  // namespace satura
