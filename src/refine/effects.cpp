// Carried instructions, and all that others can see. Each is an unknown function. One with an effect takes
// the world and all shared memory as operands, and gives new ones.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>

#include "check/unknown.h"
#include "ir/memory_operands.h"
#include "ir/opaque_types.h"
#include "refine/executor.h"

namespace satura::refine {
namespace {

bool reads_outputs(uint32_t opcode) {
  return opcode == spv::OpEmitVertex || opcode == spv::OpEmitStreamVertex;
}

// These only write a second result through their pointer.
bool has_out_parameter(const Carried& inst, Effects effects) {
  return inst.opcode == spv::OpExtInst && effects != effect::kUnknown &&
         (inst.operands[1].word == GLSLstd450Modf || inst.operands[1].word == GLSLstd450Frexp);
}

}  // namespace

std::string Executor::name_of(const Inst& inst) {
  const FormInfo& form = module_.forms[inst.form()];
  std::string name = check::signature_of(module_, form.inst);
  for (const Operand& operand : form.inst.operands) {
    const bool is_text = operand.kind == Operand::Kind::global && !module_.globals[Global(operand.word)].type;
    if (operand.kind != Operand::Kind::literal && operand.kind != Operand::Kind::value && !is_text)
      stop("an instruction names a type or a function");
  }
  if (!inst.origin) return name;
  for (const Carried& note : module_.origins[inst.origin].annotations) {
    if (note.opcode != spv::OpName) name += ", " + check::signature_of(module_, note);
  }
  return name;
}

// A pointer to cells stands for what they hold, and any other for its place.
LaneList Executor::operands_of(const Inst& inst) {
  LaneList operands;
  for (const Value arg : inst.args()) {
    const Datum datum = datum_of(arg);
    const Type type = frame_->body[arg].type;
    LaneList lanes = datum.lanes;
    if (module_.types[type].kind == TypeKind::pointer) {
      const Pointer pointer = pointer_in(datum, type);
      if (pointer.place.object && pointer.slot && pointer.slot->object != 0)
        stop("an instruction takes a pointer that the prover cannot follow");
      lanes = pointer.place.object ? LaneList{{pointer.place.object}, {pointer.place.offset}} : load(pointer);
      // A copy depends on where the parts lie.
      if (pointer.place.object && module_.types[pointer.pointee].sort == Sort::none &&
          !is_handle(module_.types[pointer.pointee])) {
        for (const Pointer& scalar : scalars_at(pointer)) lanes.push_back({scalar.place.offset});
      }
    }
    if (lanes.empty()) stop("an operand is of a kind that the prover does not know");
    operands.insert(operands.end(), lanes.begin(), lanes.end());
    const bool makes_handle = inst.type && is_pointer_or_handle(module_.types[inst.type]);
    if (datum.descriptor && !makes_handle && !frame_->body[arg].flags.has(flag::kNonUniform))
      add_hazard({{Flaw::divergent, datum.descriptor}});
  }
  return operands;
}

Term Executor::perform(const std::string& name, Effects effects, const LaneList& operands) {
  const bool is_observable = effects.has_any(effect::kObservable),
             is_convergent = effects.has(effect::kConvergent);
  std::vector<Term> args;
  if (is_convergent) args = {terms_.truth(path_.guard), loop_};
  // A subgroup operation sees which invocations have been demoted.
  const size_t states = is_observable || effects.has(effect::kReads) ? path_.objects[0]->size()
                        : is_convergent                              ? 1
                                                                     : 0;
  for (uint32_t cell = 0; cell < states; ++cell) args.push_back(read({0, cell}).term);
  for (const Lane& lane : operands) args.push_back(is_observable ? doubts_.observed(lane) : lane.term);

  const Reach reach = is_convergent                           ? Reach::tangle
                      : effects.has(effect::kReadsNeighbours) ? Reach::neighbours
                                                              : Reach::own;
  Lane performed{
      terms_.apply({format("{} with effects {}", name, effects.bits()), reach}, kToken, std::move(args))};
  for (const Lane& lane : is_observable ? LaneList() : operands)
    performed.doubts = doubts_.join(performed.doubts, lane.doubts);
  settle(performed);
  if (!is_observable) return performed.term;

  if (effects.has_any(effect::kNeedsReconvergence) && !path_.has_reconverged)
    add_hazard({{Flaw::apart, performed.term}});
  edit({}) = {performed.term};
  for (uint32_t cell = 1; cell < states; ++cell)
    edit({0, cell}) = {terms_.apply({"memory after"}, kToken, {performed.term, word(cell)})};
  return performed.term;
}

LaneList Executor::results_of(Term performed, Type type, uint32_t number, Doubts doubts) {
  LaneList results;
  for (const Format format : type ? formats_of(type) : std::vector<Format>())
    results.push_back({terms_.apply({"result"}, format, {performed, word(number), word(results.size())}),
                       doubts, path_.guard});
  return results;
}

void Executor::end_invocation(const std::string& name, const LaneList& operands, bool keeps_outputs) {
  perform(name, effect::kEndsInvocation, operands);
  if (!keeps_outputs) forget_outputs();
  path_.objects.resize(global_objects_);
  add_edge(Op::halt, {});
}

void Executor::forget_outputs() {
  for (const Global output : outputs_) {
    const Slot first = *variables_.at(output).slot;
    for (uint32_t cell = 0; cell < path_.objects[first.object]->size(); ++cell) {
      Lane& lane = edit({first.object, cell});
      lane = doubts_.undefined(terms_[lane.term].format);
    }
  }
}

LaneList Executor::ordered_access(const Inst& inst, const Pointer& pointer) {
  const bool is_store = inst.op == Op::store;
  LaneList operands = is_store ? datum_of(inst.arg(1)).lanes : LaneList();
  if (pointer.is_unseen && (!is_store || only_publishes(module_, inst))) {
    if (!is_store) stop("the changed module lacks a volatile or coherent load");
    store(pointer, operands);
    return {};
  }
  if (!pointer.place.object || (pointer.slot && pointer.slot->object != 0 && !pointer.is_unseen))
    stop("a local or an output is volatile");
  const std::vector<Pointer> scalars = scalars_at(pointer);
  check_access(pointer, scalars, inst.form());
  for (const Pointer& scalar : scalars)
    operands.insert(operands.end(), {{scalar.place.object}, {scalar.place.offset}});
  std::string name = is_store ? "ordered store" : "ordered load";
  for (const Operand& operand :
       inst.form() ? module_.forms[inst.form()].inst.operands : std::vector<Operand>()) {
    if (operand.kind == Operand::Kind::global) operands.push_back(constant(Global(operand.word))[0]);
    if (operand.kind == Operand::Kind::literal) name += format(" {}", operand.word);
  }
  return results_of(perform(name, effect::kReads | effect::kWrites, operands), inst.type, 0);
}

// Those that optimizers turn into and out of plain moves.
std::optional<Executor::Datum> Executor::carried_move(const Inst& inst) {
  const Carried& form = module_.forms[inst.form()].inst;
  const auto type_of = [&](size_t i) { return frame_->body[inst.arg(i)].type; };
  const auto is_address = [&](Type type) {
    return format_of(module_.types[type]) == kAddress && !is_pointer_or_handle(module_.types[type]) &&
           module_.types[type].lanes <= 1;
  };
  switch (form.opcode) {
    case spv::OpCopyLogical:
    case spv::OpExpectKHR: return datum_of(inst.arg(0));
    case spv::OpConvertPtrToU:
    case spv::OpConvertUToPtr:
    case spv::OpBitcast:
      if (!is_address(inst.type) || !is_address(type_of(0))) return std::nullopt;
      return Datum{datum_of(inst.arg(0)).lanes};
    case spv::OpSelect: {
      const Datum test = datum_of(inst.arg(0)), no = datum_of(inst.arg(2));
      Datum result = datum_of(inst.arg(1));
      if (test.lanes.size() != 1 || result.lanes.empty() || result.descriptor || no.descriptor ||
          result.pointer.matrix.stride + no.pointer.matrix.stride != 0)
        stop("a pointer or a descriptor is chosen as the shader runs");
      for (size_t i = 0; i < result.lanes.size(); ++i)
        result.lanes[i] = select(test.lanes[0], result.lanes[i], no.lanes[i]);
      return result;
    }
    case spv::OpCopyMemory:
      // One between two variables that others can see may be volatile, which only its declaration says.
      stop("the prover does not follow a copy between two buffers");
    case spv::OpArrayLength: {
      Pointer array = pointer_in(datum_of(inst.arg(0)), type_of(0));
      descend(array, word(form.operands[1].word));
      add_hazard({{Flaw::performed, array.place.object}});
      return Datum{
          {plain(terms_.make(Kind::resize, format_of(module_.types[inst.type]), {length_of(array)}))}};
    }
    default: return std::nullopt;
  }
}

Executor::Datum Executor::carried(const Inst& inst) {
  const FormInfo& form = module_.forms[inst.form()];
  if (form.effects != effect::kUnknown) {
    if (std::optional<Datum> moved = carried_move(inst)) return *moved;
  }
  std::string name = name_of(inst);
  const bool is_pure_split = has_out_parameter(form.inst, form.effects);
  const Effects effects = is_pure_split ? Effects() : form.effects;
  LaneList operands = is_pure_split ? datum_of(inst.arg(0)).lanes : operands_of(inst);
  if (reads_outputs(form.inst.opcode)) {
    for (const auto& [key, output] : outputs()) {
      name += ", " + key;
      operands.push_back(output.lane);
    }
    forget_outputs();
  }
  Doubts doubts = kNoDoubts;
  Cond home = kAlways;
  const bool is_observable = effects.has_any(effect::kObservable);
  for (Lane& lane : operands) {
    if (is_observable) break;
    lane = as_operand(lane, false);
    doubts = doubts_.join(doubts, lane.doubts);
    if (terms_[lane.term].format != kToken && !terms_.bits_of(lane.term))
      home = conditions_.both(home, lane.home);
  }
  const Term performed = perform(name, effects, operands);
  if (!is_observable) {
    if (effects.has(effect::kTraps)) add_hazard({{Flaw::performed, performed}});
    if (effects.has_any(effect::kNeedsReconvergence) && !path_.has_reconverged)
      doubts = doubts_.with(doubts, {{Flaw::apart, performed}});
    if (effects.has(effect::kReadsNeighbours) && path_.guard != kAlways) {
      doubts = doubts_.with(doubts, {{Flaw::partial, performed, path_.guard}});
      if (home != kAlways)
        doubts =
            doubts_.with(doubts, {{Flaw::partial, terms_.apply({"operands"}, kToken, {performed}), home}});
    }
  }

  Datum result;
  for (uint32_t i = 0; i < inst.arg_count; ++i) {
    const Datum arg = datum_of(inst.arg(i));
    const bool is_cells = arg.pointer.pointee && !arg.pointer.place.object;
    if ((is_pure_split && i == 1) || (is_observable && is_cells)) {
      const Pointer pointer = pointer_in(arg, frame_->body[inst.arg(i)].type);
      store(pointer, results_of(performed, pointer.pointee, i + 1, doubts));
    }
    if (arg.descriptor && inst.type && is_pointer_or_handle(module_.types[inst.type]))
      result.descriptor = result.descriptor
                              ? terms_.apply({"indices"}, kToken, {result.descriptor, arg.descriptor})
                              : arg.descriptor;
  }
  if (form.inst.opcode == spv::OpImageTexelPointer) {
    add_hazards(doubts);
    result.pointer = {.pointee = module_.types[inst.type].element, .place = {performed, word(0)}};
  } else {
    result.lanes = results_of(performed, inst.type, 0, doubts);
  }
  return result;
}

}  // namespace satura::refine
