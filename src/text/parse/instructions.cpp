#include "text/parse/instructions.h"

#include <algorithm>
#include <utility>

#include "ir/spirv_names.h"
#include "ir/verify.h"
#include "ir/verify_types.h"
#include "spirv/effects.h"
#include "spirv/grammar.h"
#include "text/spelling.h"

namespace satura::text {
namespace {

using Kind = Token::Kind;

bool has_own_syntax(Op op) {
  return op == Op::nop || is_leaf(op) || op == Op::param || op == Op::carried || op == Op::halt ||
         is_marker(op);
}

void set_declared_type(const Types& types, Inst& inst, Type declared) {
  if (!declared) return;
  inst.type = types[declared].signless;
  if (types[declared].is_signed) inst.flags |= flag::kSigned;
}

}  // namespace

InstructionParser::InstructionParser(TermParser& terms, FunctionId function)
    : terms_(terms),
      tokens_(terms.tokens()),
      module_(terms.module()),
      id_(function),
      function_(module_.functions[function]),
      body_(function_.body) {}

// Definitions.

Binding InstructionParser::binding() {
  Binding result{.name = tokens_.expect(Kind::value, "a name such as `%x`")};
  if (tokens_.accept(":")) result.declared = terms_.data_type();
  return result;
}

bool InstructionParser::accept_flag(Flags& flags) {
  const auto found = std::ranges::find(kFlagWords, tokens_.peek().text, &FlagWord::word);
  if (found == kFlagWords.end()) return false;
  tokens_.take();
  flags |= found->flags;
  return true;
}

void InstructionParser::binding_attributes(Binding& binding) {
  binding.annotations = terms_.attributes(binding.name.text, [&] { return accept_flag(binding.flags); });
}

Value InstructionParser::add_param(const Binding& binding) {
  if (!binding.declared) fail_at(binding.name, "{} needs a type", binding.name.text);
  Inst param{.op = Op::param, .flags = binding.flags};
  set_declared_type(module_.types, param, binding.declared);
  const Value value = add(param, {}, binding.name, binding.annotations);
  define(binding.name, value);
  return value;
}

void InstructionParser::define(const Token& name, Value value) {
  if (!names_.emplace(name.text, value).second) fail_at(name, "{} is defined twice", name.text);
}

Value InstructionParser::add(Inst inst, std::span<const Value> args, const Token& place,
                             Annotations annotations) {
  if (line_ || scope_ || !annotations.empty()) {
    inst.origin = module_.origins.add({line_, scope_, std::move(annotations)});
  }
  // Inference for the next instruction relies on this one being sound.
  try {
    verify_types(module_, function_, inst.with_args(args));
  } catch (const InvalidInput& error) {
    fail_at(place, "{}", error.what());
  }
  places_.add(place);
  return body_.add(inst, args);
}

bool InstructionParser::accept_position() {
  if (!tokens_.at("line") && !tokens_.at("scope")) return false;
  Form& position = tokens_.take().text == "line" ? line_ : scope_;
  position = tokens_.accept("none") ? Form() : terms_.debug_form();
  return true;
}

// Operands.

Value InstructionParser::leaf(Global global) {
  const auto [entry, is_new] = leaves_.try_emplace(global.index);
  if (!is_new) return entry->second;
  const GlobalInfo& info = module_.globals[global];
  Inst inst{.op = info.kind <= GlobalKind::null ? Op::constant : Op::global, .imm = global.index};
  if (info.kind == GlobalKind::undef) inst = {.op = Op::undef};
  inst.type = module_.types[info.type].signless;
  places_.add(tokens_.peek());
  return entry->second = body_.add(inst);
}

Term InstructionParser::term() {
  const Token first = tokens_.peek();
  if (terms_.at_literal()) return {.literal = terms_.literal()};
  if (first.kind == Kind::value) {
    const auto found = names_.find(tokens_.take().text);
    if (found == names_.end()) fail_at(first, "{} is not defined", first.text);
    return {found->second};
  }
  const Global global = terms_.global();
  const Type type = module_.globals[global].type;
  if (!type || module_.types[type].kind == TypeKind::void_) fail_at(first, "{} is not a value", first.text);
  return {leaf(global)};
}

std::vector<Term> InstructionParser::terms() {
  std::vector<Term> list;
  if (tokens_.at_statement_end() || tokens_.at("[") || tokens_.at("{")) return list;
  do {
    list.push_back(term());
  } while (tokens_.accept(","));
  return list;
}

Value InstructionParser::resolve(const Term& term, Type context) {
  if (term.value) return term.value;
  const Numeric type = numeric_or(module_.types, context, term.literal.natural_type());
  return leaf(terms_.constant(term.literal, terms_.numeric(type)));
}

std::vector<Value> InstructionParser::resolve_all(const Inst& stated, const std::vector<Term>& terms) {
  SmallVector<Type> types;
  for (const Term& term : terms) types.push_back(term.value ? body_[term.value].type : Type());
  std::vector<Value> args;
  for (const Term& term : terms) {
    const auto infer = [&] {
      return literal_type(module_, stated, types, args.size(), term.literal.natural_type());
    };
    args.push_back(term.value ? term.value : resolve(term, terms_.numeric(infer())));
  }
  return args;
}

std::vector<Value> InstructionParser::operands(Inst& inst) {
  std::vector<Term> list;
  if (inst.op == Op::call) {
    inst.imm = terms_.function().index;
    tokens_.expect("(");
    tokens_.list_until(")", [&] { list.push_back(term()); });
  } else if (inst.op == Op::extract || inst.op == Op::insert) {
    for (int count = inst.op == Op::extract ? 1 : 2; count > 0; --count) {
      list.push_back(term());
      tokens_.expect(",");
    }
    inst.imm = terms_.word();
  } else {
    list = terms();
  }
  if (inst.op == Op::load || inst.op == Op::store) inst.imm = Form().index;
  return resolve_all(inst, list);
}

std::vector<Value> InstructionParser::swizzle_operands(Inst& inst) {
  std::vector<Term> sources;
  LaneMap lanes;
  do {
    const Token first = tokens_.peek();
    const Term source = term();
    const size_t count = source.value ? module_.types[body_[source.value].type].lanes : 1;
    const std::string_view letters = tokens_.accept(".")
                                         ? tokens_.expect(Kind::word, "lanes such as `xy`").text
                                         : kLaneLetters.substr(0, std::max<size_t>(count, 1));
    for (const char letter : letters) {
      const size_t lane = kLaneLetters.find(letter);
      if (lane == std::string_view::npos)
        fail_at(first, "`{}` is not a lane; they are {}", letter, kLaneLetters);
      if (sources.size() == kMaxLanes) fail_at(first, "a vector has at most {} lanes", kMaxLanes);
      lanes.set(sources.size(), static_cast<uint32_t>(lane));
      sources.push_back(source);
    }
  } while (tokens_.accept(","));
  inst.imm = lanes.bits();
  return resolve_all(inst, sources);
}

// Several values are the members of the struct that the function returns.
std::vector<Value> InstructionParser::returned(const Token& place) {
  const std::vector<Term> list = terms();
  if (list.empty()) return {};
  if (list.size() == 1) return {resolve(list[0], function_.result)};
  const TypeInfo& result = module_.types[function_.result];
  if (result.members.size() != list.size())
    fail_at(place, "the function does not return {} values", list.size());
  const Inst tuple{.op = Op::construct, .type = function_.result};
  return {add(tuple, resolve_all(tuple, list), place)};
}

std::vector<Value> InstructionParser::carried_operands(Inst& inst, const Binding* result) {
  const Token place = tokens_.peek();
  std::vector<Value> args;
  FormInfo form{.inst = terms_.carried(0, [&](Global global) {
    args.push_back(global ? leaf(global) : term().value);
    if (tokens_.accept(":")) return Operand::value(terms_.type());
    const Inst& arg = body_[args.back()];
    return Operand::value(arg.op == Op::constant ? module_.globals[global].type : arg.type);
  })};
  const grammar::InstructionSpec& spec = *grammar::find_instruction(form.inst.opcode);
  const bool is_control_flow = (spec.opcode >= spv::OpPhi && spec.opcode <= spv::OpUnreachable);
  if (is_control_flow || spec.has_result != spec.has_type)
    fail_at(place, "{} cannot be carried in a function", spec.name);
  if (result != nullptr && !spec.has_type) fail_at(place, "{} has no result", spec.name);
  if (result != nullptr && !result->declared) fail_at(result->name, "{} needs a type", result->name.text);

  if (spec.has_type) form.result = result != nullptr ? result->declared : module_.types.void_type();
  form.effects = default_effects(module_, form.inst);
  inst.op = ends_block(spec.opcode) ? Op::halt : Op::carried;
  inst.imm = module_.forms.intern(form).index;
  return args;
}

// Instructions.

Type InstructionParser::infer_type(const Inst& inst) {
  Types& types = module_.types;
  SmallVector<Type> args;
  for (const Value arg : inst.args()) args.push_back(body_[arg].type);
  if (is_arithmetic(inst.op)) return result_type(types, inst.op, args);
  if (inst.op == Op::swizzle) {
    return types[args[0]].is_scalar_or_vector() ? types.with_lanes(args[0], inst.arg_count) : args[0];
  }
  const Type found = type_from_operands(module_, body_, inst);
  return inst.op == Op::access && found ? types.pointer(types[args[0]].storage, found) : found;
}

void InstructionParser::instruction(const Binding* result) {
  const Token place = tokens_.peek();
  Inst inst;
  if (result != nullptr) set_declared_type(module_.types, inst, result->declared);
  std::vector<Value> args;
  if (terms_.at_opcode()) {
    args = carried_operands(inst, result);
  } else {
    const std::optional<Op> op = op_named(tokens_.expect(Kind::word, "an instruction").text);
    if (!op || has_own_syntax(*op)) fail_at(place, "unknown instruction `{}`", place.text);
    inst.op = *op;
    args = inst.op == Op::swizzle   ? swizzle_operands(inst)
           : inst.op == Op::return_ ? returned(place)
                                    : operands(inst);
    if (!inst.type) inst.type = infer_type(inst.with_args(args));
  }
  const bool has_open_type = is_arithmetic(inst.op) ? info(inst.op).result.bits == Shape::kAny
                                                    : inst.op == Op::construct || inst.op == Op::variable;
  if (has_open_type && !inst.type)
    fail_at(place, "state the type that {0} gives, as in `%x: TYPE = {0}`", place.text);
  finish(inst, args, place, result);
}

bool InstructionParser::accept_detail(Inst& inst) {
  const auto accept_form = [&](std::string_view opcode) {
    if (!tokens_.at(opcode)) return Form();
    return module_.forms.intern(
        {terms_.carried(implied_operands(grammar::find_instruction(opcode)->opcode))});
  };
  switch (inst.op) {
    case Op::access:
      if (!tokens_.accept("in_bounds")) return false;
      inst.imm = 1;
      return true;
    case Op::load:
    case Op::store:
    case Op::loop: {
      const Form form = accept_form(inst.op == Op::load    ? "OpLoad"
                                    : inst.op == Op::store ? "OpStore"
                                                           : "OpLoopMerge");
      if (form) inst.imm = inst.op == Op::loop ? Inst::detail_imm(form.index) : form.index;
      return static_cast<bool>(form);
    }
    case Op::block:
      if (!tokens_.accept("continue")) return false;
      inst.imm = Inst::detail_imm(kEndsAtContinue);
      return true;
    case Op::if_:
    case Op::switch_:
      if (terms_.at_opcode()) return false;
      inst.imm = Inst::detail_imm(terms_.mask("SelectionControl"));
      return true;
    case Op::carried: {
      if (!tokens_.accept("effect")) return false;
      FormInfo form = module_.forms[inst.form()];
      form.effects = {};
      do {
        const auto found = std::ranges::find(kEffectWords, tokens_.peek().text,
                                             &std::pair<std::string_view, Effects>::first);
        if (found == kEffectWords.end()) tokens_.fail_expecting("an effect such as `pure`");
        tokens_.take();
        form.effects |= found->second;
      } while (tokens_.accept("|"));
      // Debug information is dropped freely, so it can do nothing else.
      if (form.effects != effect::kDebug) form.effects -= effect::kDebug;
      inst.imm = module_.forms.intern(form).index;
      return true;
    }
    default: return false;
  }
}

Value InstructionParser::finish(Inst inst, std::span<const Value> args, const Token& place,
                                const Binding* result) {
  bool is_floating = false;
  Annotations annotations = terms_.attributes(result != nullptr ? result->name.text : "", [&] {
    const bool floats = tokens_.accept("floating");
    is_floating |= floats;
    return floats || accept_flag(inst.flags) || accept_detail(inst);
  });
  // Debug information is dropped freely, so what gives a value cannot count as such.
  if (result != nullptr && is_debug(module_, inst)) {
    FormInfo form = module_.forms[inst.form()];
    form.effects = effect::kUnknown;
    inst.imm = module_.forms.intern(form).index;
  }
  if (!is_floating && is_guarded_by_default(module_, inst)) inst.flags |= flag::kGuarded;
  const Value value = add(inst, args, place, std::move(annotations));
  if (result == nullptr) return value;
  if (!inst.type) fail_at(place, "{} has no result", place.text);
  define(result->name, value);
  return value;
}

void InstructionParser::close() {
  const Body draft = std::exchange(body_, Body(body_.size()));
  std::vector<Value> order;
  for (const Value value : draft.values()) order.push_back(value);
  std::stable_partition(order.begin() + std::ssize(function_.parameters), order.end(),
                        [&](Value value) { return is_leaf(draft[value].op); });

  Table<Value, Value> moved(draft.size());
  for (const Value value : order) {
    Inst inst = draft[value];
    SmallVector<Value> args;
    for (const Value arg : inst.args()) args.push_back(moved[arg]);
    if (is_edge_terminator(inst.op)) inst.imm = moved[inst.link()].index;
    moved[value] = body_.add(inst, args);
  }
  try {
    verify(module_, id_);
  } catch (const InvalidInstruction& error) {
    fail_at(error.value ? places_[order[error.value.index]] : tokens_.peek(), "{}", error.what());
  }
}

}  // namespace satura::text
