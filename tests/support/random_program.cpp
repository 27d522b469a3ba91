#include "tests/support/random_program.h"

#include <algorithm>
#include <map>
#include <string>

#include "ir/spirv_names.h"
#include "spirv/effects.h"
#include "spirv/reader.h"
#include "tests/support/random_values.h"
#include "tests/support/tools.h"

// NOLINTBEGIN(misc-no-recursion): no deeper than kDeepest.
namespace satura::test {
namespace {

constexpr size_t kDeepest = 5;
constexpr uint32_t kResultSlots = 64;

// A shader in tests/random whose declarations a program takes over.
struct Skeleton {
  std::string_view file, environment;
};
constexpr std::array<Skeleton, 4> kSkeletons = {{{"portable.comp", "vulkan1.1"},
                                                 {"compute.comp", "vulkan1.3"},
                                                 {"fragment.frag", "vulkan1.0"},
                                                 {"fragment.frag", "vulkan1.2"}}};

Module read_skeleton(const Skeleton& skeleton) {
  static std::map<const Skeleton*, std::vector<uint32_t>> compiled;
  std::vector<uint32_t>& words = compiled[&skeleton];
  if (words.empty())
    words = compile_glsl(source_dir() / "tests/random" / skeleton.file, skeleton.environment);
  return read_spirv(words);
}

struct Program {
  Module& module;
  Choices& choices;
  Repertoire repertoire;
  Palette palette;
  Global results;
  std::vector<Global> variables;
  std::vector<FunctionId> callees;
  uint32_t next_slot = 0;
};

class FunctionWriter {
 public:
  FunctionWriter(Program& program, Function& function, uint32_t statements)
      : program_(program),
        module_(program.module),
        choices_(program.choices),
        function_(function),
        values_(module_, function.body = Body(), choices_, program.palette),
        statements_left_(statements) {}

  void write() {
    for (const Type type : function_.parameters) {
      const Value param = values_.add({.op = Op::param, .type = module_.types[type].signless});
      if (module_.types[type].kind == TypeKind::pointer) locals_.push_back(param);
    }
    for (const Global variable : program_.variables) globals_.push_back(address_of(variable));
    load();
    load();
    if (statements(statements_left_)) return_();
  }

 private:
  struct Construct {
    Value opener;
    std::vector<Type> results;
    size_t local_count = 0;
    bool is_exited = false;
  };

  bool is_fragment() const { return module_.entry_points[0].model == spv::ExecutionModelFragment; }
  Type i32() const { return program_.palette.numbers[0]; }

  // Each of these returns whether control can reach what follows.
  bool statements(uint32_t most) {
    for (uint32_t i = 0; i < most && statements_left_ > 0; ++i) {
      --statements_left_;
      if (!statement()) return false;
    }
    return true;
  }

  bool statement() {
    const uint32_t kind = choices_.below(open_.size() < kDeepest ? 32 : 25);
    if (kind == 0) return true;
    if (choices_.one_in(12)) return idiom();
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

  // What passes look for, and chance alone seldom makes.
  bool idiom() {
    const Type aggregate = choices_.among(program_.palette.aggregates);
    switch (choices_.below(4)) {
      case 0: fill_table(variable(aggregate, false)); return true;
      case 1: return use_copy(variable(aggregate));
      case 2: observe(values_.lane_by_lane()); return true;
      default: return if_() && if_();
    }
  }

  void use_part_of(Value root) {
    const Value value = load(part_of(root));
    if (values_.type_of(value).is_scalar_or_vector()) observe(value);
  }

  void fill_table(Value table) {
    const TypeInfo& type = module_.types[values_.type_of(table).element];
    for (uint32_t i = 0; i < type.count; ++i) {
      const Type member = module_.types[type.member(i)].signless;
      const Value value =
          module_.types[member].sort == Sort::none ? values_.pick(member) : values_.splat(member, i % 2);
      store(access(table, type.member(i), {values_.splat(i32(), i)}), value);
    }
    use_part_of(table);
  }

  // As an inlined call does with its argument.
  bool use_copy(Value original) {
    const Value copy = variable(values_.type_of(original).element, false);
    use_part_of(original);
    store(copy, load(original));
    if (!statements(choices_.below(4))) return false;
    const Value part = part_of(choices_.one_in(4) ? original : copy);
    if (choices_.one_in(2)) store(part, values_.pick(values_.type_of(part).element));
    use_part_of(copy);
    if (choices_.one_in(2)) store(original, load(copy));
    if (choices_.one_in(2)) use_part_of(original);
    return true;
  }

  Value address_of(Global variable) {
    return values_.add({.op = Op::global, .type = module_.globals[variable].type, .imm = variable.index});
  }

  Value access(Value pointer, Type reached, std::vector<Value> indices) {
    indices.insert(indices.begin(), pointer);
    const Type type = module_.types.pointer(values_.type_of(pointer).storage, reached);
    return values_.add({.op = Op::access, .type = type}, indices);
  }

  Value load(Value pointer) {
    const Type type = module_.types[values_.type_of(pointer).element].signless;
    return values_.add({.op = Op::load, .flags = flag::kGuarded, .type = type, .imm = Form().index},
                       {pointer});
  }
  void store(Value pointer, Value value) {
    values_.add({.op = Op::store, .imm = Form().index}, {pointer, value});
  }

  // A variable or a part of one. A type with a layout is never taken whole.
  Value address(bool is_written) {
    std::vector<Value> roots = !locals_.empty() && !choices_.one_in(3) ? locals_ : globals_;
    std::erase_if(roots, [&](Value root) {
      const uint32_t storage = values_.type_of(root).storage;
      return is_written && (storage == spv::StorageClassInput || storage == spv::StorageClassPushConstant);
    });
    return part_of(choices_.among(roots));
  }

  Value part_of(Value pointer) {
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

  void load() { load(address(false)); }
  void store() {
    const Value pointer = address(true);
    store(pointer, values_.pick(values_.type_of(pointer).element));
  }

  Value variable(Type type, bool is_set = true) {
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

  Value result_slot(bool is_float) {
    const Type type = module_.types.numeric(is_float ? Sort::floating : Sort::integer, 32);
    const uint32_t slot = program_.next_slot++ % kResultSlots;
    return access(address_of(program_.results), type,
                  {values_.splat(i32(), is_float ? 1 : 0), values_.splat(i32(), slot)});
  }

  // Writes the value to slots of its own. Within a loop, a checksum keeps each trip's.
  void observe(Value number) {
    const TypeInfo& type = values_.type_of(number);
    for (uint32_t lane = 0; lane < type.lanes; ++lane) {
      if (lane > 0 && choices_.one_in(3)) continue;
      Value scalar = type.lanes == 1
                         ? number
                         : values_.add({.op = Op::swizzle, .type = type.scalar, .imm = lane}, {number});
      const Value slot = result_slot(type.sort == Sort::floating);
      if (type.sort == Sort::integer && type.bits == 64) {
        scalar =
            values_.apply(Op::ixor, {scalar, values_.apply(Op::ushr, {scalar, values_.splat(i32(), 32)})});
      }
      scalar = values_.convert(scalar, values_.type_of(slot).element);
      if (type.sort != Sort::floating && !open_.empty() && choices_.one_in(2)) {
        scalar = values_.apply(Op::iadd,
                               {scalar, values_.apply(Op::imul, {load(slot), values_.splat(i32(), 31)})});
      }
      store(slot, scalar);
    }
  }

  void call() {
    if (program_.callees.empty()) return;
    const FunctionId id = choices_.among(program_.callees);
    const Function& callee = module_.functions[id];
    std::vector<Value> args;
    for (const Type type : callee.parameters) {
      if (module_.types[type].kind != TypeKind::pointer) {
        args.push_back(values_.pick(type));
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

  void carry(uint32_t opcode, Type result, const std::vector<Value>& args) {
    FormInfo form{.inst = {.opcode = opcode}, .result = result};
    form.effects = default_effects(module_, form.inst);
    for (const Value arg : args) form.inst.operands.push_back(Operand::value(function_.body[arg].type));
    values_.add(
        {.op = Op::carried, .flags = flag::kGuarded, .type = result, .imm = module_.forms.intern(form).index},
        args);
  }

  void carried() {
    const auto number = [&](uint32_t value) { return values_.splat(i32(), value); };
    if (choices_.one_in(2)) {
      carry(spv::OpAtomicIAdd, i32(),
            {result_slot(false), number(spv::ScopeDevice), number(0), values_.pick(i32())});
    } else if (!is_fragment() && choices_.one_in(2)) {
      carry(spv::OpGroupNonUniformBroadcastFirst, i32(), {number(spv::ScopeSubgroup), values_.pick(i32())});
    } else if (is_fragment()) {
      const Type type = module_.types.numeric(Sort::floating, 32, 1 + choices_.below(2));
      carry(spv::OpDPdx, type, {values_.pick(type)});
    } else {
      constexpr uint32_t kSemantics =
          uint32_t{spv::MemorySemanticsAcquireReleaseMask} | spv::MemorySemanticsWorkgroupMemoryMask;
      carry(spv::OpControlBarrier, {},
            {number(spv::ScopeWorkgroup), number(spv::ScopeWorkgroup), number(kSemantics)});
    }
  }

  std::vector<Type> some_types() {
    std::vector<Type> types(choices_.below(4));
    for (Type& type : types) type = module_.types[values_.any_type()].signless;
    return types;
  }

  std::vector<Value> params(std::span<const Type> types) {
    std::vector<Value> added;
    for (const Type type : types) added.push_back(values_.add({.op = Op::param, .type = type}));
    return added;
  }

  Value open(const Inst& marker, std::span<const Value> args, std::vector<Type> results) {
    open_.push_back({values_.add(marker, args), std::move(results), locals_.size()});
    values_.open_region();
    return open_.back().opener;
  }

  void close_region() {
    values_.close_region();
    locals_.resize(open_.back().local_count);
  }

  void begin_else() {
    close_region();
    values_.add({.op = Op::else_});
    values_.open_region();
  }

  bool close() {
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

  void exit(Construct& target) {
    target.is_exited = true;
    values_.add({.op = Op::exit, .imm = target.opener.index}, values_.pick(target.results));
  }

  void return_() {
    if (module_.types[function_.result].kind == TypeKind::void_) {
      values_.add({.op = Op::return_});
    } else {
      values_.add({.op = Op::return_}, {values_.pick(function_.result)});
    }
  }

  void terminate() {
    const uint32_t way = choices_.below(24);
    if (way < 17) return exit(open_.back());
    if (way < 22) return exit(open_[choices_.below(open_.size())]);
    if (way == 23 && is_fragment()) {
      values_.add({.op = Op::discard});
    } else {
      return_();
    }
  }

  void region() {
    if (statements(choices_.below(5))) terminate();
  }

  bool block() {
    open({.op = Op::block}, {}, some_types());
    if (statements(choices_.below(8))) terminate();
    return close();
  }

  bool if_() {
    const Value condition = values_.condition();
    open({.op = Op::if_}, std::span(&condition, 1), some_types());
    region();
    begin_else();
    region();
    return close();
  }

  bool switch_() {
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

  void exit_unless_below(Value counter, Value bound) {
    const Value is_below = values_.apply(Op::ult, {counter, bound});
    open({.op = Op::if_}, std::span(&is_below, 1), {});
    exit(open_.back());
    begin_else();
    if (statements(choices_.below(8) / 6)) exit(open_[open_.size() - 2]);
    close();
  }

  // The counter only goes up, so the loop ends. An exit from the block is a `continue`.
  bool loop() {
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

  Program& program_;
  Module& module_;
  Choices& choices_;
  Function& function_;
  RandomValues values_;
  uint32_t statements_left_;
  std::vector<Value> globals_, locals_, results_to_observe_;
  std::vector<Construct> open_;
};

Type with_any_sign(Program& program, Type type) {
  return program.module.types.with_sign(type, program.choices.one_in(2));
}

void choose_palette(Program& program) {
  Types& types = program.module.types;
  Choices& choices = program.choices;
  Palette& palette = program.palette;
  const bool has_floats = program.repertoire == Repertoire::everything;
  palette.numbers = {types.numeric(Sort::integer, 32), types.boolean()};
  if (has_floats) {
    palette.floats = choices.among({Floats::precise, Floats::free, Floats::free, Floats::mixed});
    palette.numbers.push_back(types.numeric(Sort::floating, 32));
  }
  for (int i = 0; i < 3; ++i) {
    const uint32_t lanes = 1 + choices.below(4);
    const Sort sort = has_floats && choices.one_in(2) ? Sort::floating : Sort::integer;
    const uint32_t bits = choices.among({32, 32, 16, 64, sort == Sort::integer ? 8 : 32});
    palette.numbers.push_back(choices.one_in(10) ? types.boolean(lanes) : types.numeric(sort, bits, lanes));
  }

  const auto member = [&] {
    const bool nests = !palette.aggregates.empty() && choices.one_in(3);
    return with_any_sign(program, choices.among(nests ? palette.aggregates : palette.numbers));
  };
  while (palette.aggregates.size() < 2) {
    const uint32_t kind = choices.below(has_floats ? 5 : 4), count = 2 + choices.below(3);
    TypeInfo info{.kind = TypeKind::structure};
    if (kind < 2) {
      const Global length = program.module.globals.numeric(palette.numbers[0], std::array{uint64_t{count}});
      info = {.kind = TypeKind::array, .count = count, .element = member(), .length = length};
    }
    while (kind >= 2 && kind < 4 && info.members.size() < count - 1) info.members.push_back(member());
    if (info.kind == TypeKind::structure && !palette.aggregates.empty()) {
      encode_string("Named", info.annotations.emplace_back(Carried{.opcode = spv::OpName}).operands);
    }
    palette.aggregates.push_back(kind < 2   ? types.intern(info)
                                 : kind < 4 ? types.add_nominal(info)
                                            : types.matrix(types.numeric(Sort::floating, 32, 2), count));
  }
}

Type any_declared_type(Program& program) {
  const Palette& palette = program.palette;
  return with_any_sign(
      program, program.choices.among(program.choices.one_in(3) ? palette.aggregates : palette.numbers));
}

void declare_variables(Program& program) {
  Module& module = program.module;
  for (uint32_t count = program.choices.below(3); count > 0; --count) {
    const Type type = any_declared_type(program);
    const Global variable = module.globals.add({.kind = GlobalKind::variable,
                                                .type = module.types.pointer(spv::StorageClassPrivate, type),
                                                .members = {module.zero(type)}});
    if (module.version >= 0x10400) module.entry_points[0].interface.push_back(variable);
  }
  for (const Global global : module.globals.keys()) {
    if (module.globals[global].kind != GlobalKind::variable) continue;
    const auto binding = find_decoration(module.globals[global].annotations, spv::DecorationBinding);
    if (binding && binding->front().word == 1) {
      program.results = global;
    } else {
      program.variables.push_back(global);
    }
  }
}

// Pointer parameters must not alias, so there is one at most.
void add_callee(Program& program) {
  Module& module = program.module;
  Function function{.result =
                        program.choices.one_in(4) ? module.types.void_type() : any_declared_type(program)};
  function.parameters.resize(program.choices.below(3));
  for (Type& type : function.parameters) type = any_declared_type(program);
  if (program.choices.one_in(2)) {
    function.parameters.push_back(
        module.types.pointer(spv::StorageClassFunction, any_declared_type(program)));
  }
  if (program.choices.one_in(3)) function.control = spv::FunctionControlDontInlineMask;
  FunctionWriter(program, function, program.choices.below(16)).write();
  program.callees.push_back(module.functions.add(std::move(function)));
}

}  // namespace

RandomProgram random_program(Choices& choices, Repertoire repertoire) {
  const Skeleton& skeleton =
      kSkeletons[repertoire == Repertoire::portable ? 0 : 1 + choices.below(kSkeletons.size() - 1)];
  Module module = read_skeleton(skeleton);
  module.capabilities.insert(module.capabilities.end(),
                             {spv::CapabilityInt8, spv::CapabilityInt16, spv::CapabilityInt64,
                              spv::CapabilityFloat16, spv::CapabilityFloat64});
  if (skeleton.environment == "vulkan1.3")
    module.capabilities.push_back(spv::CapabilityGroupNonUniformBallot);
  Program program{module, choices, repertoire};
  choose_palette(program);
  declare_variables(program);
  for (uint32_t count = choices.below(4); count > 0; --count) add_callee(program);
  FunctionWriter(program, module.functions[module.entry_points[0].function], 8 + choices.below(56)).write();
  return {std::move(module), skeleton.environment};
}

}  // namespace satura::test
// NOLINTEND(misc-no-recursion)
