#include "tests/support/random_function.h"

#include <algorithm>

#include "spirv/effects.h"

// NOLINTBEGIN(misc-no-recursion): no deeper than kDeepest.
namespace satura::test {
namespace {

constexpr size_t kDeepest = 5;
constexpr uint32_t kResultSlots = 64;

}  // namespace

void FunctionWriter::write(Opening opening) {
  for (const Type type : function_.parameters) {
    const Value param = values_.add({.op = Op::param, .type = module_.types[type].signless});
    if (module_.types[type].kind == TypeKind::pointer) locals_.push_back(param);
  }
  for (const Global variable : program_.variables) globals_.push_back(address_of(variable));
  if (opening >= Opening::kills) kill_unless_small(opening == Opening::kills_and_is_long);
  load();
  load();
  if (opening == Opening::returns_early) return_early();
  if (statements(statements_left_)) return_();
}

bool FunctionWriter::statements(uint32_t most) {
  for (uint32_t i = 0; i < most && statements_left_ > 0; ++i) {
    --statements_left_;
    if (!statement()) return false;
  }
  return true;
}

bool FunctionWriter::statement() {
  const uint32_t kind = choices_.below(open_.size() < kDeepest ? 32 : 25);
  if (kind == 0) return true;
  if (choices_.one_in(9)) return idiom();
  if (kind >= 25) return kind < 28 ? if_() : kind < 30 ? loop() : kind == 30 ? switch_() : block();
  if (kind < 4) {
    observe(values_.latest_number());
  } else if (kind < 14) {
    values_.grow();
    if (choices_.one_in(2)) observe(values_.latest_number());
  } else if (kind < 18) {
    load();
  } else if (kind < 21) {
    store();
  } else if (kind < 22) {
    variable(values_.any_type());
  } else if (kind < 24) {
    call();
  } else if (program_.repertoire == Repertoire::everything) {
    carried();
  }
  return true;
}

Value FunctionWriter::address_of(Global variable) {
  return values_.add({.op = Op::global, .type = module_.globals[variable].type, .imm = variable.index});
}

Value FunctionWriter::access(Value pointer, Type reached, std::vector<Value> indices) {
  indices.insert(indices.begin(), pointer);
  const Type type = module_.types.pointer(values_.type_of(pointer).storage, reached);
  return values_.add({.op = Op::access, .type = type}, indices);
}

// Now and then an access is volatile by its own operand.
Inst FunctionWriter::memory_access(Op op, Value pointer) {
  const Inst& root = function_.body[root_of(function_.body, pointer)];
  const bool is_marked = program_.palette.has_volatile && choices_.one_in(12);
  const bool is_ordered = is_marked || (root.op == Op::global && root.global() == program_.volatile_buffer);
  const FormInfo operands{.inst = {op == Op::load ? spv::OpLoad : spv::OpStore,
                                   {Operand::literal(spv::MemoryAccessVolatileMask)}}};
  return {.op = op,
          .flags = (op == Op::load ? flag::kGuarded : Flags()) | (is_ordered ? flag::kOrdered : Flags()),
          .type = op == Op::load ? module_.types[values_.type_of(pointer).element].signless : Type(),
          .imm = (is_marked ? module_.forms.intern(operands) : Form()).index};
}

Value FunctionWriter::load(Value pointer) { return values_.add(memory_access(Op::load, pointer), {pointer}); }

void FunctionWriter::store(Value pointer, Value value) {
  values_.add(memory_access(Op::store, pointer), {pointer, value});
}

// A variable or a part of one. A type with a layout is never taken whole.
Value FunctionWriter::address(bool is_written) {
  std::vector<Value> roots = !locals_.empty() && !choices_.one_in(3) ? locals_ : globals_;
  std::erase_if(roots, [&](Value root) {
    const uint32_t storage = values_.type_of(root).storage;
    return is_written && (storage == spv::StorageClassInput || storage == spv::StorageClassPushConstant);
  });
  return part_of(choices_.among(roots));
}

Value FunctionWriter::part_of(Value pointer) {
  const uint32_t storage = values_.type_of(pointer).storage;
  const bool has_layout = storage != spv::StorageClassFunction && storage != spv::StorageClassPrivate;
  std::vector<Value> indices;
  Type type = values_.type_of(pointer).element;
  while (!module_.types[type].is_scalar()) {
    const TypeInfo& outer = module_.types[type];
    if (!(has_layout && outer.is_aggregate()) && !choices_.one_in(outer.is_aggregate() ? 2 : 3)) break;
    if (!indices.empty() && choices_.one_in(4)) pointer = access(pointer, type, std::exchange(indices, {}));
    const bool is_struct = outer.kind == TypeKind::structure;
    const uint32_t member = is_struct ? choices_.below(outer.count) : 0;
    indices.push_back(is_struct ? values_.splat(i32(), member) : values_.index(outer.count));
    type = outer.member(member);
  }
  return indices.empty() ? pointer : access(pointer, type, indices);
}

void FunctionWriter::load() { load(address(false)); }

void FunctionWriter::store() {
  const Value pointer = address(true);
  store(pointer, values_.pick(values_.type_of(pointer).element));
}

Value FunctionWriter::variable(Type type, bool is_set) {
  const Inst inst{.op = Op::variable, .type = module_.types.pointer(spv::StorageClassFunction, type)};
  const uint32_t way = is_set ? choices_.below(16) : 15;
  if (way < 4) {
    const Global zero = module_.zero(module_.types[type].signless);
    const Inst initializer{.op = Op::constant, .type = module_.types[type].signless, .imm = zero.index};
    return locals_.emplace_back(values_.add(inst, {values_.add(initializer)}));
  }
  const Value pointer = values_.add(inst);
  if (way < 15) store(pointer, values_.pick(type));
  return locals_.emplace_back(pointer);
}

Value FunctionWriter::result_slot(bool is_float) {
  const Type type = module_.types.numeric(is_float ? Sort::floating : Sort::integer, 32);
  const uint32_t slot = program_.next_slot++ % kResultSlots;
  return access(address_of(program_.results), type,
                {values_.splat(i32(), is_float ? 1 : 0), values_.splat(i32(), slot)});
}

// Writes the value to slots of its own. Within a loop, a checksum keeps each trip's.
void FunctionWriter::observe(Value number) {
  const TypeInfo& type = values_.type_of(number);
  for (uint32_t lane = 0; lane < type.lanes; ++lane) {
    if (lane > 0 && choices_.one_in(3)) continue;
    Value scalar = type.lanes == 1
                       ? number
                       : values_.add({.op = Op::swizzle, .type = type.scalar, .imm = lane}, {number});
    const Value slot = result_slot(type.sort == Sort::floating);
    if (type.sort == Sort::integer && type.bits == 64) {
      scalar = values_.apply(Op::ixor, {scalar, values_.apply(Op::ushr, {scalar, values_.splat(i32(), 32)})});
    }
    scalar = values_.convert(scalar, values_.type_of(slot).element);
    if (type.sort != Sort::floating && !open_.empty() && choices_.one_in(2)) {
      scalar =
          values_.apply(Op::iadd, {scalar, values_.apply(Op::imul, {load(slot), values_.splat(i32(), 31)})});
    }
    store(slot, scalar);
  }
}

void FunctionWriter::call() {
  if (!program_.callees.empty()) call(choices_.among(program_.callees));
}

void FunctionWriter::call(FunctionId id, Value first_argument) {
  const Function& callee = module_.functions[id];
  std::vector<Value> args;
  for (const Type type : callee.parameters) {
    if (module_.types[type].kind != TypeKind::pointer) {
      args.push_back(args.empty() && first_argument ? first_argument : values_.pick(type));
      continue;
    }
    const auto known =
        std::ranges::find(locals_, type, [&](Value local) { return function_.body[local].type; });
    args.push_back(known != locals_.end() ? *known : variable(module_.types[type].element));
  }
  const TypeInfo& result = module_.types[callee.result];
  values_.add(
      {.op = Op::call, .type = result.kind == TypeKind::void_ ? Type() : result.signless, .imm = id.index},
      args);
}

Value FunctionWriter::carry(uint32_t opcode, Type result, const std::vector<Value>& args) {
  FormInfo form{.inst = {.opcode = opcode}, .result = result};
  form.effects = default_effects(module_, form.inst);
  for (const Value arg : args) form.inst.operands.push_back(Operand::value(function_.body[arg].type));
  return values_.add(
      {.op = Op::carried, .flags = flag::kGuarded, .type = result, .imm = module_.forms.intern(form).index},
      args);
}

void FunctionWriter::carried() {
  if (choices_.one_in(2)) return needs_neighbours();
  carry(spv::OpAtomicIAdd, i32(),
        {result_slot(false), number(spv::ScopeDevice), number(0), values_.pick(i32())});
}

// A sample or a derivative, or else a barrier or a subgroup operation.
void FunctionWriter::needs_neighbours() {
  const auto floats = [&](uint32_t lanes) { return module_.types.numeric(Sort::floating, 32, lanes); };
  const bool is_first_kind = choices_.one_in(2);
  if (is_fragment() && is_first_kind) {
    const Value texture = address_of(program_.texture);
    const Value image = values_.add(
        {.op = Op::load, .type = values_.type_of(texture).element, .imm = Form().index}, {texture});
    observe(carry(spv::OpImageSampleImplicitLod, floats(4), {image, values_.pick(floats(2))}));
  } else if (is_fragment()) {
    const Type type = floats(1 + choices_.below(2));
    carry(spv::OpDPdx, type, {values_.pick(type)});
  } else if (is_first_kind) {
    constexpr uint32_t kSemantics =
        uint32_t{spv::MemorySemanticsAcquireReleaseMask} | spv::MemorySemanticsWorkgroupMemoryMask;
    carry(spv::OpControlBarrier, {},
          {number(spv::ScopeWorkgroup), number(spv::ScopeWorkgroup), number(kSemantics)});
  } else {
    carry(spv::OpGroupNonUniformBroadcastFirst, i32(), {number(spv::ScopeSubgroup), values_.pick(i32())});
  }
}

std::vector<Type> FunctionWriter::some_types() {
  std::vector<Type> types(choices_.below(4));
  for (Type& type : types) type = module_.types[values_.any_type()].signless;
  return types;
}

std::vector<Value> FunctionWriter::params(std::span<const Type> types) {
  std::vector<Value> added;
  for (const Type type : types) added.push_back(values_.add({.op = Op::param, .type = type}));
  return added;
}

Value FunctionWriter::open(const Inst& marker, std::span<const Value> args, std::vector<Type> results) {
  open_.push_back({values_.add(marker, args), std::move(results), locals_.size()});
  values_.open_region();
  return open_.back().opener;
}

void FunctionWriter::close_region() {
  values_.close_region();
  locals_.resize(open_.back().local_count);
}

void FunctionWriter::begin_else() {
  close_region();
  values_.add({.op = Op::else_});
  values_.open_region();
}

bool FunctionWriter::close() {
  close_region();
  const Construct construct = open_.back();
  open_.pop_back();
  values_.add({.op = Op::end});
  if (!construct.is_exited) {
    values_.add({.op = Op::unreachable});
    return false;
  }
  for (const Value result : params(construct.results)) {
    if (values_.type_of(result).is_scalar_or_vector() && choices_.one_in(2))
      results_to_observe_.push_back(result);
  }
  for (const Value result : std::exchange(results_to_observe_, {})) observe(result);
  return true;
}

void FunctionWriter::exit(Construct& target) {
  target.is_exited = true;
  values_.add({.op = Op::exit, .imm = target.opener.index}, values_.pick(target.results));
}

void FunctionWriter::return_() {
  if (module_.types[function_.result].kind == TypeKind::void_) {
    values_.add({.op = Op::return_});
  } else {
    values_.add({.op = Op::return_}, {values_.pick(function_.result)});
  }
}

void FunctionWriter::terminate() {
  const uint32_t way = choices_.below(24);
  if (way < 17) return exit(open_.back());
  if (way < 22) return exit(open_[choices_.below(open_.size())]);
  if (way == 23 && is_fragment()) {
    values_.add({.op = Op::discard});
  } else {
    return_();
  }
}

void FunctionWriter::region() {
  if (statements(choices_.below(5))) terminate();
}

bool FunctionWriter::block() {
  open({.op = Op::block}, {}, some_types());
  if (statements(choices_.below(8))) terminate();
  return close();
}

bool FunctionWriter::if_() {
  const Value condition = values_.condition();
  open({.op = Op::if_}, std::span(&condition, 1), some_types());
  region();
  begin_else();
  region();
  return close();
}

bool FunctionWriter::switch_() {
  Value selector = values_.index(6);
  const Type type = choices_.among(program_.palette.numbers);
  if (module_.types[type].kind == TypeKind::integer) selector = values_.convert(selector, type);
  // Nothing can stand between one region's terminator and the next case, so all arguments come first.
  std::vector<std::vector<Type>> types(1 + choices_.below(4));
  std::vector<std::vector<Value>> args;
  for (std::vector<Type>& own : types) {
    if (choices_.one_in(2)) own = some_types();
    args.push_back(values_.pick(own));
  }
  const Value opener = open({.op = Op::switch_}, std::span(&selector, 1), some_types());
  const size_t default_case = choices_.below(types.size());
  uint64_t label = choices_.below(6);
  for (size_t i = 0; i < types.size(); ++i) {
    CaseLabelsInfo labels{.is_default = i == default_case};
    const size_t count = choices_.below(2) + (labels.is_default ? 0 : 1);
    while (labels.values.size() < count) labels.values.push_back(label = (label + 5) % 8);
    close_region();
    values_.add({.op = Op::case_, .imm = Inst::detail_imm(module_.case_labels.add(labels).index)}, args[i]);
    values_.open_region();
    params(types[i]);
    if (!statements(choices_.below(4))) continue;
    if (i + 1 < types.size() && choices_.one_in(2)) {
      values_.add({.op = Op::fallthrough, .imm = opener.index}, values_.pick(types[i + 1]));
    } else {
      terminate();
    }
  }
  return close();
}

void FunctionWriter::exit_unless_below(Value counter, Value bound) {
  const Value is_below = values_.apply(Op::ult, {counter, bound});
  open({.op = Op::if_}, std::span(&is_below, 1), {});
  exit(open_.back());
  begin_else();
  if (statements(choices_.below(8) / 6)) exit(open_[open_.size() - 2]);
  close();
}

// The counter only goes up, so the loop ends. An exit from the block is a `continue`.
bool FunctionWriter::loop() {
  const Value bound = values_.index(5);
  std::vector<Type> types = some_types();
  std::vector<Value> args = values_.pick(types);
  args.push_back(values_.splat(i32(), 0));
  const FormInfo unroll{.inst = {spv::OpLoopMerge, {Operand::literal(spv::LoopControlUnrollMask)}}};
  const Form control = choices_.one_in(3) ? module_.forms.intern(unroll) : Form();
  const Value opener = open({.op = Op::loop, .imm = Inst::detail_imm(control.index)}, args, some_types());
  const std::vector<Value> carried = params(types);
  const Value counter = params(std::array{i32()})[0];
  const bool tests_last = choices_.one_in(3);
  if (!tests_last) exit_unless_below(counter, bound);
  if ((choices_.one_in(2) && !block()) || !statements(choices_.below(6))) return close();
  if (tests_last) exit_unless_below(counter, bound);

  args = values_.pick(types);
  for (size_t i = 0; i < types.size(); ++i) {
    // Swaps and values that never change are the classic traps of phis.
    const Value other = choices_.among(carried);
    if (function_.body[other].type == types[i] && choices_.one_in(3)) args[i] = other;
  }
  args.push_back(values_.apply(Op::iadd, {counter, values_.splat(i32(), 1)}));
  values_.add({.op = Op::repeat, .imm = opener.index}, args);
  return close();
}

}  // namespace satura::test
// NOLINTEND(misc-no-recursion)
