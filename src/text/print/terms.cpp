#include "text/print/terms.h"

#include <algorithm>
#include <set>

#include "ir/spirv_names.h"
#include "ir/type_name.h"
#include "spirv/instruction_sets.h"
#include "support/format.h"
#include "text/operand_cursor.h"
#include "text/spelling.h"

namespace satura::text {
namespace {

using grammar::Syntax;

// A longer type gets a name, which also bounds the nesting that the parser meets.
constexpr size_t kLongestInlineType = 60;

bool is_splat(const GlobalInfo& constant) {
  return std::ranges::all_of(constant.lanes, [&](uint64_t lane) { return lane == constant.lanes[0]; });
}

bool is_spelled_out(const GlobalInfo& global) {
  return global.kind == GlobalKind::numeric || global.kind == GlobalKind::null ||
         global.kind == GlobalKind::undef;
}

std::string lanes_text(const Types& types, const GlobalInfo& constant) {
  if (constant.kind != GlobalKind::numeric) return constant.kind == GlobalKind::null ? "null" : "undef";
  const TypeInfo& type = types[constant.type];
  Words lanes;
  for (const uint64_t lane : constant.lanes) lanes.push_back(lane_text(lane, type.sort, type.bits));
  return is_splat(constant) ? lanes[0] : join(lanes);
}

}  // namespace

std::string join(const Words& words, std::string_view separator) {
  std::string text;
  for (const std::string& word : words) text.append(&word == words.data() ? "" : separator).append(word);
  return text;
}

std::string bracketed(const Words& attributes) {
  return attributes.empty() ? "" : " [" + join(attributes) + "]";
}

std::string quoted(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    if (c == '"' || c == '\\') result += '\\';
    result += c == '\n' ? "\\n" : byte < ' ' || byte > '~' ? format("\\x{:02x}", byte) : std::string(1, c);
  }
  return result + '"';
}

std::string enumerant_text(std::string_view kind, uint32_t value) {
  const grammar::Enumerant* enumerant = grammar::find_enum(kind)->find(value);
  return enumerant != nullptr ? std::string(enumerant->name) : format("{:#x}", value);
}

std::string mask_text(std::string_view kind, uint32_t mask) {
  Words bits;
  for (uint32_t rest = mask; rest != 0; rest &= rest - 1)
    bits.push_back(enumerant_text(kind, rest & (0 - rest)));
  return mask == 0 ? enumerant_text(kind, 0) : join(bits, "|");
}

std::string NamePool::make(const Annotations& annotations) {
  const auto note = std::ranges::find(annotations, uint32_t{spv::OpName}, &Carried::opcode);
  std::string base = note == annotations.end() ? "" : decode_string(note->operands);
  base.erase(std::ranges::find_if_not(base, is_name_character), base.end());
  if (base.empty() || is_digit(base[0])) return format("{}{}", sigil_, next_number_++);
  const uint32_t earlier = uses_[base]++;
  return earlier == 0 ? sigil_ + base : format("{}{}.{}", sigil_, base, earlier);
}

TermPrinter::TermPrinter(const Module& module) : module_(module) {
  NamePool names('@');
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    global_names_.add(is_spelled_out(info) && info.annotations.empty() ? "" : names.make(info.annotations));
  }
  for (const Function& function : module.functions) {
    function_names_.add(function.is_removed ? "@?" : names.make(function.annotations));
  }
  name_types();
}

void TermPrinter::name_types() {
  NamePool names('$');
  std::set<std::string> tuples;
  for (const Type type : module_.types.keys()) {
    const TypeInfo& info = module_.types[type];
    const bool is_basic = info.kind < TypeKind::array;
    std::string text;
    if (is_basic || (info.annotations.empty() && !info.is_nominal && info.kind != TypeKind::carried)) {
      text = definition(type);
    } else if (info.kind == TypeKind::structure && info.annotations.empty() && info.count > 1) {
      // The parser makes one struct of each tuple, so only the first of equal structs can be one.
      text = "(" + members(info) + ")";
      if (!tuples.insert(text).second) text.clear();
    }
    if (text.size() > kLongestInlineType || (info.length && !name(info.length).empty())) text.clear();
    type_names_.add(text.empty() || !info.annotations.empty() ? names.make(info.annotations) : "");
    type_texts_.add(text.empty() ? type_names_[type] : text);
  }
}

std::string TermPrinter::members(const TypeInfo& info) const {
  Words texts;
  for (const Type member : info.members) texts.push_back(type(member));
  return join(texts);
}

std::string TermPrinter::definition(Type defined) const {
  const TypeInfo& info = module_.types[defined];
  switch (info.kind) {
    case TypeKind::void_: return "void";
    case TypeKind::carried: return carried(info.carried);
    case TypeKind::structure: return "struct {" + members(info) + "}";
    case TypeKind::array:
      if (!info.length) return format("array<{}>", type(info.element));
      return format("array<{}, {}>", type(info.element),
                    operand(info.length, module_.globals[info.length].type));
    case TypeKind::pointer: {
      const bool is_local = info.storage == spv::StorageClassFunction;
      return format("{}ptr<{}{}>", info.is_forward ? "forward " : "",
                    is_local ? "" : enumerant_text("StorageClass", info.storage) + ", ", type(info.element));
    }
    default: return numeric_type_name(module_.types, defined);
  }
}

std::string TermPrinter::name(FunctionId function) const {
  return function_names_.contains(function) ? function_names_[function] : "@?";
}

std::string TermPrinter::bare(Global global) const {
  const GlobalInfo& info = module_.globals[global];
  if (!is_spelled_out(info)) return name(global);
  const std::string lanes = lanes_text(module_.types, info);
  return is_splat(info) ? lanes : "(" + lanes + ")";
}

std::string TermPrinter::typed(Global global, Type as) const {
  const GlobalInfo& info = module_.globals[global];
  return is_spelled_out(info) ? format("{}({})", type(as), lanes_text(module_.types, info)) : name(global);
}

Numeric TermPrinter::natural_type(Global global) const {
  const GlobalInfo& info = module_.globals[global];
  if (info.kind != GlobalKind::numeric) return {};
  const TypeInfo& type = module_.types[info.type];
  if (!type.is_scalar_or_vector() ||
      natural_sort(lane_text(info.lanes[0], type.sort, type.bits)) != type.sort)
    return {};
  return Numeric::natural(type.sort, is_splat(info) ? 1 : type.lanes);
}

std::string TermPrinter::operand(Global global, Type as) const {
  const Numeric natural = natural_type(global);
  const bool needs_no_type =
      natural.lanes == 1 && numeric_or(module_.types, as, {}) == natural && !module_.types[as].is_signed;
  return needs_no_type ? bare(global) : typed(global, as);
}

std::string TermPrinter::literal(const Carried& inst, size_t position) const {
  const uint32_t word = inst.operands[position].word;
  if (inst.opcode == spv::OpExtInst && position == 1 &&
      instruction_set_of(module_, inst.operands[0]) == ExtendedSet::glsl &&
      !grammar::glsl_name(word).empty()) {
    return std::string(grammar::glsl_name(word));
  }
  return lane_text(word, Sort::integer, 32);
}

std::string TermPrinter::carried(const Carried& inst, size_t implied, const ValuePrinter& value) const {
  const grammar::InstructionSpec& spec = *grammar::find_instruction(inst.opcode);
  OperandCursor cursor(spec.operands.subspan(implied));
  Words words{std::string(spec.name)};
  for (size_t i = 0; i < inst.operands.size(); ++i) {
    const auto [kind, word] = inst.operands[i];
    const grammar::OperandSpec expected = cursor.next().value_or(grammar::OperandSpec{Syntax::literal});
    cursor.enter(expected, word);
    if (kind == Operand::Kind::type) {
      words.push_back(type(Type(word)));
    } else if (kind == Operand::Kind::global) {
      words.push_back(operand(Global(word), module_.globals[Global(word)].type));
    } else if (kind == Operand::Kind::function) {
      words.push_back(name(FunctionId(word)));
    } else if (kind == Operand::Kind::value) {
      words.push_back(value(Type(word)));
    } else if (expected.syntax == Syntax::string) {
      const std::string text = decode_string(std::span(inst.operands).subspan(i));
      i += text.size() / 4;
      words.push_back(quoted(text));
    } else if (expected.syntax == Syntax::choice || expected.syntax == Syntax::mask) {
      const auto spell = expected.syntax == Syntax::mask ? mask_text : enumerant_text;
      words.push_back(spell(grammar::enum_of(expected).name, word));
    } else if (expected.syntax == Syntax::opcode) {
      words.emplace_back(grammar::find_instruction(word)->name);
    } else {
      words.push_back(literal(inst, i));
    }
  }
  return join(words, " ");
}

void TermPrinter::add_annotations(Words& attributes, const Annotations& annotations,
                                  std::string_view name) const {
  const bool has_one_name = std::ranges::count(annotations, uint32_t{spv::OpName}, &Carried::opcode) == 1;
  const std::string_view implied = name.empty() || !has_one_name ? "" : implied_name(name);
  for (const Carried& note : annotations) {
    if (note.opcode == spv::OpName && !implied.empty() && decode_string(note.operands) == implied) continue;
    attributes.push_back(carried(note, implied_operands(note.opcode)));
  }
}

}  // namespace satura::text
