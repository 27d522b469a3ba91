// What each instruction does that is not control flow.
#include <algorithm>
#include <array>

#include "check/device.h"
#include "check/invocation.h"
#include "check/names.h"
#include "check/noise.h"
#include "check/tape.h"
#include "check/unknown.h"
#include "ir/memory_operands.h"
#include "ir/spirv_names.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura::check {
namespace {

Certainty worst_of(std::span<const Cell> cells) {
  Certainty worst = Certainty::known;
  for (const Cell& cell : cells) worst = std::max(worst, cell.certainty);
  return worst;
}

void worsen(std::span<Cell> cells, Certainty certainty) {
  for (Cell& cell : cells) cell.certainty = std::max(cell.certainty, certainty);
}

}  // namespace

SmallVector<Cell, 4> Invocation::flatten(Value value) {
  const CellArray* aggregate = frame_->aggregate(value);
  if (aggregate == nullptr) return SmallVector<Cell, 4>(cells(value));
  std::vector<Cell> flat = layout_.blank(type_of(value));
  aggregate->read(0, flat);
  trace_.steps += flat.size();
  return SmallVector<Cell, 4>(flat);
}

SmallVector<Argument, 4> Invocation::arguments_of(const Inst& inst) {
  SmallVector<Argument, 4> args;
  for (const Value arg : inst.args())
    args.push_back({.type = type_of(arg), .cells = flatten(arg), .matrix = frame_->matrices[arg]});
  return args;
}

Pointer Invocation::pointer_in(Value value) {
  return world_.pointer_to(cells(value)[0].bits, type_of(value), frame_->matrices[value]);
}

std::string Invocation::name_of_pointee(Value pointer) {
  const Inst& root = frame_->body[root_of(frame_->body, pointer)];
  if (root.op == Op::global && module_.globals[root.global()].kind == GlobalKind::variable)
    return program_.variables()[root.global()].name;
  const std::string name = root.origin ? name_in(module_.origins[root.origin].annotations) : "";
  return name.empty() ? "a variable" : name;
}

void Invocation::relax_result(Value value) {
  const Flags flags = frame_->body[value].flags;
  if (options_.relaxed != Relaxed::in_full && flags.has(flag::kRelaxed))
    relax(options_.relaxed, flags, cells(value));
  if (inputs_.device != nullptr && flags.has(flag::kRelaxed)) inputs_.device->relax(cells(value));
}

void Invocation::compute_leaf(Value value) {
  const Inst& inst = frame_->body[value];
  if (CellArray* aggregate = frame_->aggregate(value)) {
    *aggregate = inst.op == Op::undef ? CellArray(layout_[inst.type].cells) : world_.constant(inst.global());
  } else if (inst.op == Op::global && module_.globals[inst.global()].kind == GlobalKind::variable) {
    cells(value)[0] = cells(value)[0].with_bits(world_.address_of(inst.global()));
  } else if (inst.op != Op::undef) {
    std::ranges::copy(layout_.value_of(inst.global()), cells(value).begin());
  }
}

void Invocation::compute(Value value) {
  const Inst& inst = frame_->body[value];
  const std::span<Cell> result = cells(value);
  if (inst.op != Op::load) trace_.steps += std::max<size_t>(result.size(), 1) - 1;
  if (is_arithmetic(inst.op)) return arithmetic(inst, result);
  switch (inst.op) {
    case Op::swizzle:
      for (size_t i = 0; i < result.size(); ++i) result[i] = cells(inst.arg(i))[inst.lanes()[i]];
      return;
    case Op::copy: return copy(inst.arg(0), value);
    case Op::construct:
    case Op::extract:
    case Op::insert: return move(value);
    case Op::variable:
      result[0] = result[0].with_bits(world_.make_local(module_.types[inst.type].element, result[0].bits));
      if (inst.arg_count == 1) store(pointer_in(value), inst.arg(0), false);
      return;
    case Op::access: return access(value, 1, pointer_in(inst.arg(0)));
    case Op::load: return load(value);
    case Op::store:
      rely_on(inst.arg(0), "the address of a store");
      if (!is_over_) {
        const Pointer pointer = pointer_in(inst.arg(0));
        const bool is_unseen = only_publishes(module_, inst) && world_.has_no_reader(pointer);
        store(pointer, inst.arg(1), inst.flags.has(flag::kOrdered) && !is_unseen);
      }
      return;
    case Op::carried: return carried(value);
    default: fail<InternalError>("the interpreter cannot run {}", info(inst.op).name);
  }
}

void Invocation::arithmetic(const Inst& inst, std::span<Cell> result) {
  std::array<CellOperand, kMaxArity> all;
  for (size_t i = 0; i < inst.arg_count; ++i)
    all[i] = {&module_.types[type_of(inst.arg(i))], cells(inst.arg(i))};
  const std::span operands = std::span(all).first(inst.arg_count);
  const TypeInfo& type = module_.types[inst.type];
  const ModesByWidth& modes = program_.float_modes();
  const Hazard hazard =
      inputs_.device != nullptr   ? inputs_.device->evaluate(modes, inst, operands, type, result)
      : options_.noise != nullptr ? options_.noise->evaluate(modes, inst, operands, type, result)
                                  : evaluate_cells(modes, inst.op, inst.flags, operands, type, result);
  trace_.took_open_path |= hazard == Hazard::possible;
  if (hazard == Hazard::certain)
    undefined_behaviour(format("{} has an operand out of its range", info(inst.op).name));
  if (program_.placement() == Placement::as_written && inst.flags.has_any(flag::kNoWrap))
    check_wrapping(inst, operands, result);

  if (inputs_.tape != nullptr) inputs_.tape->record(inst.op, operands, result);
  if (!takes_notes()) return;
  for (const Decision& decision : decisions_in(inst, operands)) note(decision);
}

// It has wrapped if only its promise not to makes a lane undefined.
void Invocation::check_wrapping(const Inst& inst, std::span<const CellOperand> operands,
                                std::span<const Cell> result) {
  if (worst_of(result) != Certainty::undefined) return;
  SmallVector<Cell, 4> plain(result);
  evaluate_cells(program_.float_modes(), inst.op, inst.flags - flag::kNoWrap, operands,
                 module_.types[inst.type], {plain.data(), plain.size()});
  for (size_t lane = 0; lane < result.size(); ++lane) {
    if (result[lane].certainty == Certainty::undefined && plain[lane].certainty == Certainty::known)
      undefined_behaviour(format("{} wraps, though it is marked not to", info(inst.op).name));
  }
}

void Invocation::copy(Value from, Value to) {
  if (CellArray* aggregate = frame_->aggregate(to)) *aggregate = *frame_->aggregate(from);
  std::ranges::copy(cells(from), cells(to).begin());
  frame_->matrices[to] = frame_->matrices[from];
}

void Invocation::put_member(Value whole, uint64_t index, Value member) {
  const uint64_t first = layout_.part(type_of(whole), index).first_cell;
  CellArray* aggregate = frame_->aggregate(whole);
  if (aggregate == nullptr) {
    std::ranges::copy(cells(member), cells(whole).subspan(first).begin());
  } else if (const CellArray* part = frame_->aggregate(member)) {
    trace_.steps += aggregate->write(first, *part);
  } else {
    aggregate->write(first, cells(member));
  }
  trace_.steps += cells(member).size();
}

void Invocation::move(Value value) {
  const Inst& inst = frame_->body[value];
  const Type whole = inst.op == Op::extract ? type_of(inst.arg(0)) : inst.type;
  if (!module_.types[whole].is_aggregate()) {
    return fill_result(value, [&](std::span<Cell> result) {
      unknown_function(inputs_, scramble(inst.imm, info(inst.op).name),
                       world_.operands_of(arguments_of(inst)), result);
    });
  }
  const TypeShape& shape = layout_[whole];
  if (shape.cells >= kLargestObject) fail<Unsupported>("a value has too many scalars");
  CellArray* aggregate = frame_->aggregate(value);
  if (inst.op == Op::construct) {
    if (aggregate != nullptr) *aggregate = CellArray(shape.cells);
    for (size_t i = 0; i < std::min<uint64_t>(inst.arg_count, shape.length); ++i)
      put_member(value, i, inst.arg(i));
  } else if (inst.imm >= shape.length) {
    undefined_behaviour("a specialized array is too short for an index");
  } else if (inst.op == Op::insert) {
    copy(inst.arg(0), value);
    put_member(value, inst.imm, inst.arg(1));
  } else {
    const uint64_t first = layout_.part(whole, inst.imm).first_cell;
    const CellArray* source = frame_->aggregate(inst.arg(0));
    if (source == nullptr) {
      std::ranges::copy(cells(inst.arg(0)).subspan(first, cells(value).size()), cells(value).begin());
    } else if (aggregate != nullptr) {
      *aggregate = source->slice(first, layout_[inst.type].cells);
    } else {
      source->read(first, cells(value));
    }
  }
}

// An index out of bounds spoils the address, and using that is undefined. In SPIR-V, so is merely making a
// logical pointer with one.
void Invocation::access(Value value, size_t first_index, Pointer pointer) {
  const Inst& inst = frame_->body[value];
  const bool is_strict = program_.placement() == Placement::as_written && !pointer.is_physical;
  if (pointer.is_physical && trace_.objects.find(pointer.address) == nullptr) {
    // No variable declares it, so it goes by its type.
    const std::string name = name_in(module_.types[pointer.pointee].annotations);
    trace_.objects.add(pointer.address,
                       {.name = format("({} at {:#x})", name.empty() ? "memory" : name, pointer.address),
                        .type = pointer.pointee});
  }
  Certainty certainty = cells(inst.arg(0))[0].certainty;
  for (size_t i = first_index; i < inst.arg_count && pointer.pointee; ++i) {
    const Cell& cell = cells(inst.arg(i))[0];
    const int64_t index = sign_extend(cell.bits, cell.width);
    const TypeInfo& type = module_.types[pointer.pointee];
    certainty = std::max(certainty, cell.certainty);
    if (!type.is_aggregate() && type.kind != TypeKind::vector) {
      pointer = {.address = world_.opaque_part(pointer.address, index, module_.types[inst.type].element)};
      break;
    }
    const TypeShape& shape = layout_[pointer.pointee];
    const bool is_open_ended = is_runtime_array(type);
    const uint64_t length =
        is_open_ended ? kLargestObject / std::max<uint64_t>(shape.stride, 16) : shape.length;
    if (!is_open_ended)
      note({.kind = Decision::hazard,
            .number = static_cast<uint32_t>(i),
            .operand = cell,
            .bound = cell.with_bits(length)});
    if (static_cast<uint64_t>(index) >= length) {
      if (is_strict && certainty == Certainty::known)
        undefined_behaviour(format("the index {} is out of bounds in {}", index, name_of_pointee(value)));
      certainty = Certainty::undefined;
      break;
    }
    const Pointer part = world_.part_of(pointer, index);
    if (is_open_ended && !pointer.is_physical) {
      Extents& extents = certainty == Certainty::known ? trace_.accessed : trace_.vouched_for;
      extents.extend_to(shape.stride == 0 ? pointer.address + index : part.address);
    }
    pointer = part;
  }
  cells(value)[0] = {.bits = pointer.address, .certainty = certainty};
  frame_->matrices[value] = pointer.matrix;
}

// OpPtrAccessChain first steps to another element of the array that its base lies in.
void Invocation::access_neighbour(Value value) {
  const Inst& inst = frame_->body[value];
  Pointer pointer = pointer_in(inst.arg(0));
  const Cell element = cells(inst.arg(1))[0];
  const auto stride =
      find_decoration(module_.types[type_of(inst.arg(0))].annotations, spv::DecorationArrayStride);
  const Address address =
      pointer.address + static_cast<uint64_t>(sign_extend(element.bits, element.width)) *
                            (stride ? stride->front().word : layout_[pointer.pointee].bytes);
  const bool stays_inside = follows(address, pointer.address) || follows(pointer.address, address);
  if (stays_inside) pointer.address = address;
  access(value, 2, pointer);
  worsen(cells(value), stays_inside ? element.certainty : Certainty::undefined);
}

void Invocation::load(Value value) {
  const Inst& inst = frame_->body[value];
  const Certainty certainty = cells(inst.arg(0))[0].certainty;
  if (frame_->plan.slots[value].runs_in_place) rely_on(inst.arg(0), "the address of a load");
  const Pointer pointer = pointer_in(inst.arg(0));
  const bool is_ordered = inst.flags.has(flag::kOrdered);
  if (CellArray* aggregate = frame_->aggregate(value); aggregate != nullptr && !is_ordered) {
    *aggregate = certainty == Certainty::undefined ? CellArray(layout_[inst.type].cells)
                                                   : world_.load_aggregate(pointer);
    return;
  }
  fill_result(value, [&](std::span<Cell> result) {
    if (is_ordered) return world_.load_ordered(pointer, result);
    if (certainty != Certainty::undefined) world_.load(pointer, result);
    worsen(result, certainty);
  });
}

void Invocation::store(const Pointer& pointer, Value value, bool is_ordered) {
  if (is_ordered) return world_.store_ordered(pointer, flatten(value));
  if (const CellArray* aggregate = frame_->aggregate(value))
    return world_.store_aggregate(pointer, *aggregate);
  world_.store(pointer, cells(value));
}

void Invocation::carried(Value value) {
  const Inst& inst = frame_->body[value];
  const FormInfo& form = module_.forms[inst.form()];
  if (form.effects.has(effect::kDebug)) return;
  const auto is_like_result = [&](size_t i) {
    return i < inst.arg_count && inst.type &&
           layout_[type_of(inst.arg(i))].cells == layout_[inst.type].cells &&
           module_.types[type_of(inst.arg(i))].kind == module_.types[inst.type].kind;
  };
  // An optimizer turns these into and out of plain moves.
  const uint32_t opcode = form.inst.opcode;
  if ((opcode == spv::OpCopyLogical || opcode == spv::OpExpectKHR) && is_like_result(0))
    return copy(inst.arg(0), value);
  if (opcode == spv::OpSelect && is_like_result(1) && is_like_result(2) && cells(inst.arg(0)).size() == 1) {
    const Cell condition = cells(inst.arg(0))[0];
    const Value chosen = inst.arg(condition.bits != 0 ? 1 : 2);
    if (condition.certainty == Certainty::known) return copy(chosen, value);
    return fill_result(value, [&](std::span<Cell> result) {
      std::ranges::copy(flatten(chosen), result.begin());
      worsen(result, condition.certainty);
    });
  }
  const auto is_pointer = [&](Type type) { return type && module_.types[type].kind == TypeKind::pointer; };
  if ((opcode == spv::OpPtrAccessChain || opcode == spv::OpInBoundsPtrAccessChain) && inst.arg_count >= 2 &&
      is_pointer(inst.type) && is_pointer(type_of(inst.arg(0))) &&
      std::ranges::all_of(inst.args(), [&](Value arg) { return cells(arg).size() == 1; }))
    return access_neighbour(value);

  fill_result(value, [&](std::span<Cell> result) {
    if (!world_.run_carried(inst.form(), arguments_of(inst), result))
      undefined_behaviour("an address is undefined");
  });
}

}  // namespace satura::check
