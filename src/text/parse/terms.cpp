#include "text/parse/terms.h"

#include <algorithm>

#include "ir/spirv_names.h"
#include "ir/type_name.h"
#include "spirv/instruction_sets.h"
#include "text/operand_cursor.h"
#include "text/spelling.h"

namespace satura::text {
namespace {

using grammar::Syntax;
using Kind = Token::Kind;

bool is_lane(const Token& token) {
  constexpr std::array<std::string_view, 6> kWords = {"true", "false", "inf", "nan", "undef", "null"};
  return token.kind == Kind::number || std::ranges::find(kWords, token.text) != kWords.end();
}

bool is_annotation(uint32_t opcode) {
  constexpr auto kOpcodes = std::to_array<uint32_t>(
      {spv::OpName, spv::OpMemberName, spv::OpDecorate, spv::OpDecorateId, spv::OpDecorateString,
       spv::OpMemberDecorate, spv::OpMemberDecorateString, newer::kOpMemberDecorateId, spv::OpLine});
  return std::ranges::find(kOpcodes, opcode) != kOpcodes.end();
}

}  // namespace

Numeric Literal::natural_type() const {
  Sort sort = Sort::none;
  for (const Token& lane : lanes) sort = std::max(sort, natural_sort(lane.text));
  return Numeric::natural(sort, static_cast<uint32_t>(lanes.size()));
}

void TermParser::declare(const Token& name, Operand meaning) {
  if (!names_.emplace(name.text, meaning).second) fail_at(name, "{} is defined twice", name.text);
}

Operand TermParser::look_up(const Token& name) const {
  const auto found = names_.find(name.text);
  if (found == names_.end()) fail_at(name, "{} is not defined", name.text);
  return found->second;
}

FunctionId TermParser::function() {
  const Token& name = tokens_.expect(Kind::global, "a function");
  const Operand meaning = look_up(name);
  if (meaning.kind != Operand::Kind::function) fail_at(name, "{} is not a function", name.text);
  return FunctionId(meaning.word);
}

bool TermParser::at_literal(size_t ahead) const {
  return is_lane(tokens_.peek(ahead)) ||
         (tokens_.peek(ahead).text == "(" && is_lane(tokens_.peek(ahead + 1)));
}

Literal TermParser::literal() {
  Literal result;
  const auto read_lane = [&] {
    if (!is_lane(tokens_.peek())) tokens_.fail_expecting("a constant");
    if (result.lanes.size() == kMaxLanes)
      fail_at(tokens_.peek(), "a constant has at most {} lanes", kMaxLanes);
    result.lanes.push_back(tokens_.take());
  };
  if (at_literal() && tokens_.accept("(")) {
    tokens_.list_until(")", read_lane);
  } else {
    read_lane();
  }
  return result;
}

Global TermParser::constant(const Literal& literal, Type type) {
  const TypeInfo& info = module_.types[type];
  const Token& first = literal.lanes[0];
  const size_t count = literal.lanes.size();
  if (count == 1 && first.text == "undef") return module_.globals.undef(type);
  if (count == 1 && first.text == "null") return module_.zero(type);
  if (info.sort == Sort::none || (count != 1 && count != info.lanes)) {
    fail_at(first, "{} number{} cannot make {}", count, count == 1 ? "" : "s", describe(module_.types, type));
  }
  Lanes lanes{};
  for (size_t i = 0; i < info.lanes; ++i) {
    const Token& token = literal.lanes[i % count];
    const auto lane = parse_lane(token.text, info.sort, info.bits);
    if (!lane) fail_at(token, "`{}` is not a value of {}", token.text, describe(module_.types, info.scalar));
    lanes[i] = *lane;
  }
  return module_.globals.numeric(type, std::span(lanes).first(info.lanes));
}

Global TermParser::global(Type context) {
  if (tokens_.at(Kind::global)) {
    const Token& name = tokens_.take();
    const Operand meaning = look_up(name);
    if (meaning.kind != Operand::Kind::global) fail_at(name, "{} is a function", name.text);
    return Global(meaning.word);
  }
  if (!at_literal()) {
    if (!tokens_.at(Kind::type) && !tokens_.at(Kind::word) && !tokens_.at("("))
      tokens_.fail_expecting("a value");
    context = data_type();
    if (!tokens_.at("(")) tokens_.fail_expecting("`(` and a constant");
  }
  const Literal lanes = literal();
  return constant(lanes, context ? context : numeric(lanes.natural_type()));
}

Global TermParser::member(Type type) {
  const Token first = tokens_.peek();
  const Global result = global(type);
  const Type actual = module_.globals[result].type;
  if (actual == type) return result;
  fail_at(first, "this is {}, not {}", describe(module_.types, actual), describe(module_.types, type));
}

uint32_t TermParser::word() {
  const Token& token = tokens_.expect(Kind::number, "a number");
  const auto number = parse_lane(token.text, natural_sort(token.text), 32);
  if (!number) fail_at(token, "`{}` is not a number of 32 bits", token.text);
  return static_cast<uint32_t>(*number);
}

uint32_t TermParser::enumerant(std::string_view kind) {
  if (const grammar::Enumerant* known = grammar::find_enum(kind)->find(tokens_.peek().text)) {
    tokens_.take();
    return known->value;
  }
  if (!tokens_.at(Kind::number)) tokens_.fail_expecting(format("an enumerant of {}", kind));
  return word();
}

uint32_t TermParser::mask(std::string_view kind) {
  uint32_t bits = enumerant(kind);
  while (tokens_.accept("|")) bits |= enumerant(kind);
  return bits;
}

bool TermParser::at_opcode() const {
  return tokens_.peek().text.starts_with("Op") && grammar::find_instruction(tokens_.peek().text) != nullptr;
}

uint32_t TermParser::opcode() {
  if (!at_opcode()) tokens_.fail_expecting("a SPIR-V opcode");
  return grammar::find_instruction(tokens_.take().text)->opcode;
}

Operand TermParser::module_operand() {
  if (tokens_.at(Kind::global)) return look_up(tokens_.take());
  if (at_literal()) return Operand::of(global());
  if (tokens_.at(Kind::value)) tokens_.fail_expecting("a type, a constant or a global");
  const Type named = type();
  if (!tokens_.at("(") || !at_literal()) return Operand::of(named);
  return Operand::of(constant(literal(), named));
}

Operand TermParser::id_operand(const ValueParser& value) {
  if (value && tokens_.at(Kind::value)) return value({});
  const Operand operand = module_operand();
  if (!value || operand.kind != Operand::Kind::global) return operand;
  const Type type = module_.globals[Global(operand.word)].type;
  return type && module_.types[type].kind != TypeKind::void_ ? value(Global(operand.word)) : operand;
}

uint32_t TermParser::literal_operand(const Carried& inst) {
  if (inst.opcode == spv::OpExtInst && instruction_set_of(module_, inst.operands[0]) == ExtendedSet::glsl) {
    if (const auto number = grammar::glsl_number(tokens_.peek().text)) {
      tokens_.take();
      return *number;
    }
  }
  return word();
}

Carried TermParser::carried(size_t implied, const ValueParser& value) {
  Carried inst{.opcode = opcode()};
  const grammar::InstructionSpec& spec = *grammar::find_instruction(inst.opcode);
  OperandCursor cursor(spec.operands.subspan(implied));
  while (!tokens_.at_statement_end() && !tokens_.at(",") && !tokens_.at("[") && !tokens_.at("]")) {
    const auto expected = cursor.next();
    if (!expected) fail_at(tokens_.peek(), "{} has no more operands", spec.name);
    const auto add = [&](uint32_t literal) {
      inst.operands.push_back(Operand::literal(literal));
      cursor.enter(*expected, literal);
    };
    switch (expected->syntax) {
      case Syntax::id: inst.operands.push_back(id_operand(value)); break;
      case Syntax::string: encode_string(tokens_.take_string(), inst.operands); break;
      case Syntax::opcode: add(opcode()); break;
      case Syntax::choice: add(enumerant(grammar::enum_of(*expected).name)); break;
      case Syntax::mask: add(mask(grammar::enum_of(*expected).name)); break;
      default: add(literal_operand(inst));
    }
  }
  if (!cursor.may_end()) tokens_.fail_expecting(format("another operand of {}", spec.name));
  return inst;
}

Form TermParser::debug_form() {
  if (!tokens_.at("OpLine") && !tokens_.at("OpExtInst")) tokens_.fail_expecting("OpLine or OpExtInst");
  FormInfo form{.inst = carried()};
  if (form.inst.opcode == spv::OpExtInst) {
    form.result = module_.types.void_type();
    form.effects = effect::kDebug;
  }
  return module_.forms.intern(form);
}

Annotations TermParser::attributes(std::string_view name, const std::function<bool()>& special) {
  Annotations notes;
  if (tokens_.accept("[")) {
    tokens_.list_until("]", [&] {
      if (special && special()) return;
      const Token& token = tokens_.peek();
      const grammar::InstructionSpec* spec = grammar::find_instruction(token.text);
      if (spec == nullptr || !is_annotation(spec->opcode))
        fail_at(token, "`{}` is not an attribute here", token.text);
      notes.push_back(carried(implied_operands(spec->opcode)));
    });
  }
  if (name.empty() || implied_name(name).empty()) return notes;
  if (std::ranges::find(notes, uint32_t{spv::OpName}, &Carried::opcode) == notes.end()) {
    encode_string(implied_name(name), notes.insert(notes.begin(), {spv::OpName})->operands);
  }
  return notes;
}

}  // namespace satura::text
