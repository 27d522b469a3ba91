// Pinned instructions run where they stand. A floating value runs as early as it could be placed: right
// after the last pinned value that it depends on. So a value that floats although it needs its guard shows.
//
// SPIR-V has no recursion, so each function needs one frame only.
#include "check/interpreter.h"

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <utility>

#include "check/noise.h"
#include "check/tangle.h"
#include "check/unknown.h"
#include "check/world.h"
#include "eval/evaluate_cells.h"
#include "support/bits.h"
#include "support/error.h"

namespace satura {
namespace {

// The loops and calls around an instruction, outermost first, each with the trips so far, and then the
// instruction. Invocations at equal positions run it together, and the least position goes first.
using Position = std::vector<std::pair<Value, uint64_t>>;

struct Frame {
  Frame(const Body& code, const Layout& layout)
      : body(code), first_follower(code.size()), next_follower(code.size()) {
    Table<Value, Value> anchors(body.size());  // None stands for the function's start.
    for (const Value value : body.values()) {
      const Inst& inst = body[value];
      starts.add(cells.size());
      if (inst.type) layout.append_blank(inst.type, cells);
      for (const Value arg : inst.args()) {
        if (!anchors[value] || (anchors[arg] && anchors[value] < anchors[arg])) anchors[value] = anchors[arg];
      }
      if (inst.is_pinned()) anchors[value] = value;
    }
    starts.add(cells.size());
    for (Value value(body.size() - 1); value; value = value.previous()) {
      if (body[value].is_pinned() || body[value].op == Op::nop) continue;
      next_follower[value] =
          std::exchange(anchors[value] ? first_follower[anchors[value]] : first_at_start, value);
    }
  }

  std::span<Cell> operator[](Value value) {
    return {cells.data() + starts[value], cells.data() + starts[value.next()]};
  }

  const Body& body;
  std::vector<Cell> cells;
  Table<Value, size_t> starts;
  // Lists of the floating values that run at the start, and after each pinned one.
  Value first_at_start;
  Table<Value, Value> first_follower, next_follower;
  // While it runs.
  Value next;
  Frame* caller = nullptr;
  Position loops;
  std::vector<bool>* reached = nullptr;
};

class Interpreter {
 public:
  Interpreter(const Module& module, Inputs inputs, bool is_entry_point, Trace& trace)
      : module_(module),
        inputs_(std::move(inputs)),
        trace_(trace),
        world_(module, inputs_, is_entry_point, trace) {}

  void start(FunctionId function) {
    std::vector<Cell> arguments;
    const std::vector<Type>& parameters = module_.functions[function].parameters;
    for (size_t i = 0; i < parameters.size(); ++i) draw_argument(i, parameters[i], arguments);
    enter(function, arguments);
  }

  // Runs to the end, or up to an instruction that needs the other invocations, and gives its position.
  Position advance(uint64_t most_steps) {
    while (!is_over_) {
      if (trace_.steps > most_steps) {
        trace_.ending = Ending::out_of_steps;
        break;
      }
      const Inst& inst = frame_->body[frame_->next];
      if (inst.op == Op::carried && inst.is_pinned() && needs_neighbours(module_.forms[inst.form()]))
        return position();
      const Value value = std::exchange(frame_->next, frame_->next.next());
      if (frame_->body[value].is_pinned()) run_pinned(value, frame_->body[value]);
    }
    return {};
  }

  std::vector<Cell> waiting_operands() {
    return world_.operands_of(arguments_of(frame_->body[frame_->next]));
  }

  void run_with(const Tangle& tangle, bool is_everyone) {
    const Value value = std::exchange(frame_->next, frame_->next.next());
    const Inst& inst = frame_->body[value];
    const FormInfo& form = module_.forms[inst.form()];
    if (takes_derivatives(form)) {
      if (!is_everyone) trace_.lone_derivatives.insert(world_.signature(inst.form()));
      return run_pinned(value, inst);
    }
    trace_.steps += 1 + cells(value).size();
    (*frame_->reached)[value.index] = true;
    run_subgroup_operation(module_, form, inputs_, tangle, cells(value));
    run_floating(frame_->first_follower[value]);
  }

  void note_inputs() { trace_.inputs_read = world_.memory().inputs_read(); }

 private:
  Position position() const {
    Position position;
    for (const Frame* frame = frame_; frame != nullptr; frame = frame->caller) {
      position.emplace_back(frame == frame_ ? frame->next : frame->next.previous(), 0);
      position.insert(position.end(), frame->loops.rbegin(), frame->loops.rend());
    }
    std::ranges::reverse(position);
    return position;
  }

  std::span<Cell> cells(Value value) { return (*frame_)[value]; }
  Type type_of(Value value) const { return frame_->body[value].type; }

  SmallVector<Argument> arguments_of(const Inst& inst) {
    SmallVector<Argument> args;
    for (const Value arg : inst.args()) args.push_back({type_of(arg), cells(arg)});
    return args;
  }

  std::span<const Cell> gather(const Inst& inst) {
    gathered_.clear();
    for (const Value arg : inst.args())
      gathered_.insert(gathered_.end(), cells(arg).begin(), cells(arg).end());
    return gathered_;
  }

  void undefined_behaviour(std::string cause) {
    if (std::exchange(is_over_, true)) return;
    trace_.ending = Ending::undefined_behaviour;
    trace_.cause = std::move(cause);
  }

  // The bits of a condition or an address.
  uint64_t rely_on(Value value, std::string_view role) {
    const Cell& cell = cells(value)[0];
    if (cell.certainty == Certainty::undefined) undefined_behaviour(format("{} is undefined", role));
    trace_.took_open_path |= cell.certainty == Certainty::open;
    return cell.bits;
  }

  void draw_argument(size_t i, Type type, std::vector<Cell>& arguments) {
    const Address place = world_.memory().variable(format("argument {}", i), Realm::input);
    const size_t start = arguments.size();
    world_.layout().append_blank(type, arguments);
    if (module_.types[type].kind == TypeKind::pointer) {
      arguments.back() = arguments.back().with_bits(place);
    } else {
      world_.load(place, type, std::span(arguments).subspan(start));
    }
  }

  void enter(FunctionId function, std::span<const Cell> arguments) {
    Frame& frame =
        frames_.try_emplace(function, module_.functions[function].body, world_.layout()).first->second;
    if (frame.next) fail("a function calls itself");
    std::ranges::copy(arguments, frame.cells.begin());
    frame.next = Value(0);
    frame.loops.clear();
    frame.reached = &trace_.reached.try_emplace(function, frame.body.size()).first->second;
    frame.caller = std::exchange(frame_, &frame);
    run_floating(frame.first_at_start);
  }

  void leave(const Inst& inst) {
    const std::span<const Cell> result = gather(inst);
    if (frame_->caller == nullptr) {
      if (!result.empty())
        world_.store(world_.memory().variable("result", Realm::output), type_of(inst.arg(0)), result);
      return finish("the return", {}, true);
    }
    frame_->next = Value();
    frame_ = frame_->caller;
    const Value call = frame_->next.previous();
    std::ranges::copy(result, cells(call).begin());
    run_floating(frame_->first_follower[call]);
  }

  void finish(const std::string& what, std::span<const Argument> args, bool keeps_outputs) {
    world_.finish(what, args, keeps_outputs);
    is_over_ = true;
  }

  // The params of a marker lie side by side, so all take their values at once.
  void jump(Value marker, const Inst& edge) {
    std::ranges::copy(gather(edge), cells(marker).data());
    frame_->next = marker.next();
  }

  Value pick_case(const Inst& inst) {
    const Body& body = frame_->body;
    const uint64_t selector = rely_on(inst.arg(0), "the selector of a switch");
    Value chosen;
    for (Value arm = inst.link(); body[arm].op == Op::case_; arm = body[arm].link()) {
      const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(body[arm].detail())];
      if (std::ranges::find(labels.values, selector) != labels.values.end()) return arm;
      if (labels.is_default) chosen = arm;
    }
    return chosen;
  }

  void run_pinned(Value value, const Inst& inst) {
    const Body& body = frame_->body;
    ++trace_.steps;
    (*frame_->reached)[value.index] = true;
    Position& loops = frame_->loops;
    switch (inst.op) {
      case Op::block: return;
      case Op::if_:
        if (rely_on(inst.arg(0), "the condition of an if") == 0) frame_->next = inst.link().next();
        return;
      case Op::loop: loops.emplace_back(value, 0); return jump(value, inst);
      case Op::switch_: {
        const Value arm = pick_case(inst);
        return jump(arm, body[arm]);
      }
      case Op::exit:
        while (!loops.empty() && loops.back().first >= inst.link()) loops.pop_back();
        return jump(body.end_of(inst.link()), inst);
      case Op::repeat: ++loops.back().second; return jump(inst.link(), inst);
      case Op::fallthrough:
        while (body[value].op != Op::case_) value = value.next();
        return jump(value, inst);
      case Op::return_: return leave(inst);
      case Op::unreachable: return undefined_behaviour("unreachable is reached");
      case Op::discard: return finish("a discard", {}, false);
      case Op::halt:
        return finish(signature_of(module_, module_.forms[inst.form()].inst), arguments_of(inst), false);
      case Op::call: {
        const Function& callee = module_.functions[inst.callee()];
        if (callee.has_body()) return enter(inst.callee(), gather(inst));
        world_.run_effect("a call of an imported function", arguments_of(inst), cells(value));
        break;
      }
      case Op::param: break;
      default: compute(inst, cells(value));
    }
    run_floating(frame_->first_follower[value]);
  }

  void run_floating(Value first) {
    for (Value value = first; value && !is_over_; value = frame_->next_follower[value]) {
      compute(frame_->body[value], cells(value));
    }
  }

  void compute(const Inst& inst, std::span<Cell> result) {
    trace_.steps += std::max<size_t>(result.size(), 1);
    if (is_arithmetic(inst.op)) return arithmetic(inst, result);
    switch (inst.op) {
      case Op::constant:
      case Op::global:
        if (module_.types[inst.type].kind == TypeKind::pointer && inst.op == Op::global) {
          result[0] = result[0].with_bits(world_.address_of(inst.global()));
          return;
        }
        return world_.layout().fill_constant(inst.global(), result);
      case Op::undef: return;
      case Op::swizzle:
        for (size_t i = 0; i < result.size(); ++i) result[i] = cells(inst.arg(i))[inst.lanes()[i]];
        return;
      case Op::copy:
      case Op::construct:
      case Op::extract:
      case Op::insert: return move(inst, result);
      case Op::variable:
        result[0] = result[0].with_bits(world_.memory().fresh_local());
        if (inst.arg_count == 1) world_.store(result[0].bits, type_of(inst.arg(0)), cells(inst.arg(0)));
        return;
      case Op::access: return access(inst, result[0]);
      case Op::load: return load(inst, result);
      case Op::store: return store(inst);
      case Op::carried:
        if (!world_.run_carried(inst.form(), arguments_of(inst), result))
          undefined_behaviour("an address is undefined");
        return;
      default: fail<InternalError>("the interpreter cannot run {}", info(inst.op).name);
    }
  }

  void arithmetic(const Inst& inst, std::span<Cell> result) {
    std::array<CellOperand, kMaxArity> operands;
    for (size_t i = 0; i < inst.arg_count; ++i)
      operands[i] = {&module_.types[type_of(inst.arg(i))], cells(inst.arg(i))};
    const std::span used = std::span(operands).first(inst.arg_count);
    const Hazard hazard = inputs_.noise != nullptr ? inputs_.noise->evaluate(module_, inst, used, result)
                                                   : evaluate_cells(module_, inst.op, inst.flags, used,
                                                                    module_.types[inst.type], result);
    trace_.took_open_path |= hazard == Hazard::possible;
    if (hazard == Hazard::certain)
      undefined_behaviour(format("{} has an operand out of its range", info(inst.op).name));
  }

  void move(const Inst& inst, std::span<Cell> result) {
    const Type whole = inst.op == Op::extract ? type_of(inst.arg(0)) : inst.type;
    const Layout& layout = world_.layout();
    if (inst.op != Op::copy && !module_.types[whole].is_aggregate()) {
      return unknown_function(inputs_, scramble(inst.imm, info(inst.op).name), gather(inst), result);
    }
    if (inst.op == Op::copy || inst.op == Op::construct) {
      const std::span<const Cell> members = gather(inst);
      std::copy_n(members.begin(), std::min(members.size(), result.size()), result.begin());
    } else if (inst.imm >= layout.length(whole)) {
      undefined_behaviour("a specialized array is too short for an index");
    } else if (inst.op == Op::extract) {
      std::ranges::copy(cells(inst.arg(0)).subspan(layout.offset(whole, inst.imm), result.size()),
                        result.begin());
    } else {
      std::ranges::copy(cells(inst.arg(0)), result.begin());
      std::ranges::copy(cells(inst.arg(1)), result.subspan(layout.offset(whole, inst.imm)).begin());
    }
  }

  // An access floats, so an index out of bounds only spoils the address. Using that address is undefined.
  void access(const Inst& inst, Cell& address) {
    address = cells(inst.arg(0))[0];
    Type type = module_.types[type_of(inst.arg(0))].element;
    for (const Value arg : inst.args().subspan(1)) {
      const Cell& cell = cells(arg)[0];
      const auto index = static_cast<uint64_t>(sign_extend(cell.bits, cell.width));
      const uint64_t length =
          type && world_.layout().length(type) != 0 ? world_.layout().length(type) : 1U << 31;
      address.certainty = std::max(address.certainty, index < length ? cell.certainty : Certainty::undefined);
      address.bits = world_.memory().part(address.bits, type ? world_.layout().key(type, index) : index);
      if (type) type = module_.types[type].member(index < length ? index : 0);
    }
  }

  void load(const Inst& inst, std::span<Cell> result) {
    const Cell& address = cells(inst.arg(0))[0];
    if (inst.is_pinned()) rely_on(inst.arg(0), "the address of a load");
    if (inst.flags.has(flag::kOrdered)) return world_.load_ordered(address.bits, inst.type, result);
    world_.load(address.bits, inst.type, result);
    for (Cell& cell : result) cell.certainty = std::max(cell.certainty, address.certainty);
  }

  void store(const Inst& inst) {
    const Address place = rely_on(inst.arg(0), "the address of a store");
    const Value value = inst.arg(1);
    trace_.steps += cells(value).size();
    if (inst.flags.has(flag::kOrdered)) return world_.store_ordered(place, type_of(value), cells(value));
    world_.store(place, type_of(value), cells(value));
  }

  const Module& module_;
  Inputs inputs_;
  Trace& trace_;
  World world_;
  std::map<FunctionId, Frame> frames_;
  Frame* frame_ = nullptr;
  std::vector<Cell> gathered_;
  bool is_over_ = false;
};

}  // namespace

Trace interpret(const Module& module, FunctionId function, const Inputs& inputs, uint64_t most_steps) {
  return std::move(interpret_together(module, function, inputs, most_steps, 1).front());
}

std::vector<Trace> interpret_together(const Module& module, FunctionId function, const Inputs& inputs,
                                      uint64_t most_steps, uint32_t invocations) {
  const bool is_entry_point =
      std::ranges::find(module.entry_points, function, &EntryPoint::function) != module.entry_points.end();
  std::vector<Trace> traces(invocations);
  std::deque<Interpreter> all;
  std::vector<Position> positions;  // Empty for those that have ended.
  for (Inputs own = inputs; own.invocation < invocations; ++own.invocation) {
    all.emplace_back(module, own, is_entry_point, traces[own.invocation]).start(function);
    positions.push_back(all.back().advance(most_steps));
    if (traces[own.invocation].ending != Ending::finished) break;
  }
  while (std::ranges::all_of(traces, [](const Trace& trace) { return trace.ending == Ending::finished; })) {
    const Position first = *std::ranges::min_element(
        positions, [](const Position& a, const Position& b) { return !a.empty() && (b.empty() || a < b); });
    if (first.empty()) break;
    Tangle tangle;
    for (uint32_t i = 0; i < invocations; ++i) {
      if (positions[i] != first) continue;
      tangle.mask |= 1U << i;
      tangle.operands.push_back(all[i].waiting_operands());
    }
    for (uint32_t i = 0; i < invocations; ++i) {
      if (positions[i] != first) continue;
      all[i].run_with(tangle, tangle.operands.size() == invocations);
      positions[i] = all[i].advance(most_steps);
    }
  }
  for (Interpreter& one : all) one.note_inputs();
  return traces;
}

}  // namespace satura
