#include "check/invocation.h"

#include <algorithm>
#include <utility>

#include "ir/source_line.h"
#include "support/error.h"

namespace satura::check {
namespace {

// Copying a cell into a new frame, or passing a case, costs a fraction of an instruction.
constexpr size_t kCheapPerStep = 16;

}  // namespace

Invocation::Invocation(const Inputs& inputs, DrawnMemory& drawn, const RunOptions& options, uint32_t number,
                       Trace& trace)
    : program_(*trace.program),
      module_(program_.module()),
      inputs_(inputs),
      options_(options),
      number_(number),
      trace_(trace),
      layout_(trace.objects.layout()),
      world_(program_, inputs, drawn, number, options.pairing, trace) {}

void Invocation::start(const Start& start) {
  world_.initialize_outputs(start);
  const std::vector<Type>& parameters = module_.functions[start.function].parameters;
  for (size_t i = 0; i < parameters.size(); ++i) draw_argument(i, parameters[i]);
  enter(start.function);
}

void Invocation::draw_argument(size_t i, Type type) {
  const TypeInfo& info = module_.types[type];
  const bool is_pointer = info.kind == TypeKind::pointer;
  const Pointer pointer{
      .address = world_.add_object(format("argument {}", i), Realm::input, is_pointer ? info.element : type),
      .pointee = type};
  if (is_array_or_struct(info)) return gathered_aggregates_.push_back(world_.load_aggregate(pointer));
  std::vector<Cell> value = layout_.blank(type);
  if (is_pointer) {
    value[0] = value[0].with_bits(pointer.address);
  } else {
    world_.load(pointer, value);
  }
  gathered_cells_.insert(gathered_cells_.end(), value.begin(), value.end());
}

Position Invocation::advance() {
  while (!is_over_) {
    if (trace_.steps > options_.most_steps) {
      trace_.ending = Ending::out_of_steps;
      break;
    }
    const Value value = frame_->next;
    const Inst& inst = frame_->body[value];
    const bool runs = frame_->plan.slots[value].runs_in_place;
    if (runs && inst.op == Op::carried && needs_neighbours(module_.forms[inst.form()])) return position();
    frame_->next = value.next();
    if (runs) run_in_place(value);
  }
  return {};
}

std::vector<Cell> Invocation::waiting_operands() {
  return world_.operands_of(arguments_of(frame_->body[frame_->next]));
}

void Invocation::run_with(const Tangle& tangle) {
  const Value value = std::exchange(frame_->next, frame_->next.next());
  const Form form = frame_->body[value].form();
  if (takes_derivatives(module_.forms[form])) {
    if (tangle.operands.size() < options_.invocations) trace_.lone_derivatives.insert(world_.signature(form));
    return run_in_place(value);
  }
  visit(value);
  fill_result(value, [&](std::span<Cell> result) {
    run_subgroup_operation(module_, module_.forms[form], inputs_, tangle, number_, result);
  });
  relax_result(value);
  run_floating(frame_->plan.slots[value].first_follower);
}

Position Invocation::position() const {
  Position position;
  for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
    position.emplace_back(frame == frame_ ? frame->next : frame->next.previous(), 0);
    position.insert(position.end(), frame->loops.rbegin(), frame->loops.rend());
  }
  std::ranges::reverse(position);
  return position;
}

void Invocation::undefined_behaviour(std::string cause) {
  if (std::exchange(is_over_, true)) return;
  trace_.ending = Ending::undefined_behaviour;
  trace_.cause = std::move(cause);
  const SourceLine line = source_line(module_, frame_->body[current_].origin);
  if (line.number != 0) trace_.cause += format(", at {}:{}", line.file, line.number);
}

// The bits of a condition or an address.
uint64_t Invocation::rely_on(Value value, std::string_view role) {
  const Cell& cell = cells(value)[0];
  if (cell.certainty == Certainty::undefined) undefined_behaviour(format("{} is undefined", role));
  trace_.took_open_path |= cell.certainty == Certainty::open;
  return cell.bits;
}

void Invocation::note(Decision decision) {
  if (decision.operand.term == 0 || !takes_notes()) return;
  decision.function = frame_->function;
  decision.instruction = current_;
  trace_.decisions.push_back(decision);
}

void Invocation::gather(const Inst& inst) {
  gathered_cells_.clear();
  for (const Value arg : inst.args()) {
    if (const CellArray* aggregate = frame_->aggregate(arg)) gathered_aggregates_.push_back(*aggregate);
    gathered_cells_.insert(gathered_cells_.end(), cells(arg).begin(), cells(arg).end());
  }
}

// Params lie side by side, so all take their values at once.
void Invocation::scatter(Value first) {
  const FunctionPlan::Slot& slot = frame_->plan.slots[first];
  std::ranges::copy(gathered_cells_, frame_->all_cells.begin() + slot.first_cell);
  std::ranges::move(gathered_aggregates_, frame_->aggregates.begin() + slot.aggregate);
  gathered_aggregates_.clear();
}

void Invocation::enter(FunctionId function) {
  const size_t size = module_.functions[function].body.size();
  const auto [entry, is_new] = frames_.try_emplace(function, program_, function,
                                                   trace_.visits.try_emplace(function, size).first->second);
  Frame& frame = entry->second;
  if (frame.next) fail("a function calls itself");
  frame.next = Value(0);
  frame.loops.clear();
  frame.caller = std::exchange(frame_, &frame);
  scatter(Value(0));
  if (is_new) {
    trace_.steps += frame.plan.leaves.size() + size / kCheapPerStep;
    for (const Value leaf : frame.plan.leaves) compute_leaf(leaf);
  }
  run_floating(frame.plan.first_at_start);
}

void Invocation::leave(const Inst& inst) {
  if (frame_->caller == nullptr) {
    for (const Value result : inst.args()) {
      const Type type = type_of(result);
      store({.address = world_.add_object("result", Realm::output, type), .pointee = type}, result, false);
    }
    return finish("the return", {}, true);
  }
  gather(inst);
  frame_->next = Value();
  frame_ = frame_->caller;
  const Value call = frame_->next.previous();
  scatter(call);
  relax_result(call);
  run_floating(frame_->plan.slots[call].first_follower);
}

void Invocation::finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs) {
  world_.finish(what, args, keeps_outputs);
  is_over_ = true;
}

void Invocation::jump(Value marker, const Inst& edge) {
  gather(edge);
  scatter(marker);
  frame_->next = marker.next();
}

Value Invocation::pick_case(const Inst& inst) {
  const Body& body = frame_->body;
  const uint64_t selector = rely_on(inst.arg(0), "the selector of a switch");
  note({.kind = Decision::branch, .operand = cells(inst.arg(0))[0]});
  Value chosen;
  uint32_t passed = 0;
  for (Value arm = inst.link(); body[arm].op == Op::case_; arm = body[arm].link()) {
    const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(body[arm].detail())];
    if (std::ranges::find(labels.values, selector) != labels.values.end()) return arm;
    if (labels.is_default) chosen = arm;
    if (++passed % kCheapPerStep == 0) ++trace_.steps;
  }
  return chosen;
}

void Invocation::visit(Value value) {
  current_ = value;
  ++trace_.steps;
  uint8_t& visits = frame_->visits[value.index];
  if (visits < UINT8_MAX) ++visits;
}

void Invocation::run_in_place(Value value) {
  visit(value);
  const Body& body = frame_->body;
  const Inst& inst = body[value];
  Position& loops = frame_->loops;
  switch (inst.op) {
    case Op::block: return;
    case Op::if_:
      note({.kind = Decision::branch, .operand = cells(inst.arg(0))[0]});
      if (rely_on(inst.arg(0), "the condition of an if") == 0) frame_->next = inst.link().next();
      return;
    case Op::loop: loops.emplace_back(value, 0); return jump(value, inst);
    case Op::switch_: {
      const Value arm = pick_case(inst);
      return jump(arm, body[arm]);
    }
    case Op::exit:
      while (!loops.empty() && loops.back().first >= inst.link()) loops.pop_back();
      return jump(frame_->plan.slots[inst.link()].end, inst);
    case Op::repeat: ++loops.back().second; return jump(inst.link(), inst);
    case Op::fallthrough:
      while (body[value].op != Op::case_) value = value.next();
      return jump(value, inst);
    case Op::return_: return leave(inst);
    case Op::unreachable: return undefined_behaviour("unreachable is reached");
    case Op::discard: return finish("a discard", {}, false);
    case Op::halt: return finish(world_.signature(inst.form()), arguments_of(inst), false);
    case Op::call:
      if (module_.functions[inst.callee()].has_body()) {
        gather(inst);
        return enter(inst.callee());
      }
      fill_result(value, [&](std::span<Cell> result) {
        world_.run_effect("a call of an imported function", arguments_of(inst), result);
      });
      break;
    case Op::param: break;
    default: compute(value);
  }
  relax_result(value);
  run_floating(frame_->plan.slots[value].first_follower);
}

void Invocation::run_floating(Value first) {
  for (Value value = first; value && !is_over_; value = frame_->plan.slots[value].next_follower) {
    visit(value);
    compute(value);
    relax_result(value);
  }
}

}  // namespace satura::check
