#include "passes/inline_calls.h"

#include <utility>
#include <vector>

#include "ir/cloner.h"
#include "ir/spirv_names.h"
#include "passes/debug_bindings.h"
#include "passes/inlined_origins.h"
#include "support/error.h"
#include "support/limits.h"

namespace satura {
namespace {

Value find_return(const Body& body) {
  for (const Value value : body.landmarks()) {
    if (body[value].op == Op::return_) return value;
  }
  return {};
}

class Inliner {
 public:
  Inliner(Module& module, const CallPlan& plan, size_t expected_size)
      : module_(module), plan_(plan), new_(expected_size) {}

  Body run(FunctionId id) {
    Function& function = module_.functions[id];
    Values params;
    for (const Value param : function.body.parameters()) {
      Inst inst = function.body[param];
      if (plan_[id].takes_by_value(param.index)) {
        function.parameters[param.index] = module_.types[inst.type].element;
        inst.type = module_.types[function.parameters[param.index]].signless;
        if (inst.origin) inst.origin = origin_of_pointee(inst.origin);
      }
      params.push_back(new_.add(inst));
    }
    enter(id, params, {});

    while (!frames_.empty()) {
      Frame& frame = frames_.back();
      const Value value = copy_plain_code(frame);
      frame.next = value.next();
      if (value == frame.body->values().past()) {
        leave();
      } else if ((*frame.body)[value].op == Op::call) {
        call(value);
      } else {
        return_from(frame, (*frame.body)[value]);
      }
    }
    return std::move(new_);
  }

 private:
  struct Frame {
    const Body* body;
    Cloner cloner;
    InlinedOrigins origins;
    Value next;
    Value call;   // In the frame below.
    Value block;  // If it returns early.
    Value result;
  };

  // Stops at a call, at a callee's return, or past the end.
  Value copy_plain_code(Frame& frame) {
    const Body& body = *frame.body;
    for (const Value value : HandleRange(frame.next, body.values().past())) {
      const Inst& inst = body[value];
      if (inst.op == Op::call || (inst.op == Op::return_ && frame.call)) return value;
      const Value copy = frame.cloner.copy(value);
      if (copy && inst.origin) new_.edit(copy).origin = frame.origins(inst.origin);
    }
    return body.values().past();
  }

  // A pointer's decorations do not fit its pointee, but `RestrictPointer` is about the pointee.
  Origin origin_of_pointee(Origin origin) {
    OriginInfo info = module_.origins[origin];
    const bool is_restricted = has_decoration(info.annotations, spv::DecorationRestrictPointer);
    std::erase_if(info.annotations, [](const Carried& note) { return note.opcode != spv::OpName; });
    if (is_restricted)
      info.annotations.push_back({spv::OpDecorate, {Operand::literal(spv::DecorationRestrict)}});
    info.bindings.clear();
    return module_.origins.add(std::move(info));
  }

  void enter(FunctionId id, const Values& args, Value call) {
    const Body& body = module_.functions[id].body;
    if (new_.size() > kMostInstructions)
      fail<Unsupported>("inlining would make a function of more than {} instructions", kMostInstructions);
    const Origin site = call ? frames_.back().origins((*frames_.back().body)[call].origin) : Origin();
    Frame frame{&body, Cloner(body, new_), InlinedOrigins(module_, site), body.parameters().past(), call};
    for (const Value param : body.parameters()) {
      Value arg = args[param.index];
      Inst inst = body[param];
      inst.origin = frame.origins(inst.origin);
      if (inst.type != new_[arg].type && plan_[id].takes_by_value(param.index)) {
        inst.op = Op::variable;
        arg = new_.add(inst, {arg});
      } else if (call) {
        if (!bindings_of(module_, inst.origin).empty())
          add_bindings(module_, new_, arg, bindings_of(module_, inst.origin));
        if (inst.flags.has(flag::kNonUniform))
          arg = new_.add({.op = Op::copy, .flags = flag::kNonUniform, .type = inst.type}, {arg});
      }
      frame.cloner.bind(param, arg);
    }
    const Value first_return = find_return(body);
    if (call && first_return != body.terminator_before(body.values().past())) {
      frame.block = first_return ? new_.add({.op = Op::block}) : open_certain_branch();
    }
    frames_.push_back(std::move(frame));
  }

  void call(Value value) {
    Cloner& cloner = frames_.back().cloner;
    Inst inst = cloner.from()[value];
    inst.origin = frames_.back().origins(inst.origin);
    const Callee& callee = plan_[inst.callee()];
    Values args = cloner.args(inst);
    for (size_t i = 0; i < args.size(); ++i) {
      // Calls in a function that has been through here already pass values.
      const Type wanted = module_.types[module_.functions[inst.callee()].parameters[i]].signless;
      if (!callee.takes_by_value(i) || new_[args[i]].type == wanted) continue;
      args[i] = new_.add({Op::load, flag::kGuarded, wanted, Form().index, inst.origin}, {args[i]});
    }
    if (callee.is_inlined) return enter(inst.callee(), args, value);
    cloner.bind(value, new_.add(inst, args));
  }

  void return_from(Frame& frame, const Inst& inst) {
    const Values results = frame.cloner.args(inst);
    if (frame.block) {
      new_.add({.op = Op::exit, .imm = frame.block.index, .origin = frame.origins(inst.origin)}, results);
    } else if (!results.empty()) {
      frame.result = results[0];
    }
  }

  void leave() {
    const Frame done = std::move(frames_.back());
    frames_.pop_back();
    if (!done.call) return;
    Cloner& cloner = frames_.back().cloner;
    const Inst& call = cloner.from()[done.call];
    Value result = done.result;
    if (done.block) {
      if (new_[done.block].op == Op::if_) add_other_arm(done.block, call.type);
      new_.add({.op = Op::end});
      if (call.type) result = new_.add(param_like(call));
    } else if (call.flags.has(flag::kNonUniform)) {
      result = new_.add({.op = Op::copy, .flags = flag::kNonUniform, .type = call.type}, {result});
    }
    if (result && !bindings_of(module_, call.origin).empty())
      add_bindings(module_, new_, result, bindings_of(module_, frames_.back().origins(call.origin)));
    cloner.bind(done.call, result);
  }

  // Code may follow a call that never returns, but not a block that nothing leaves. So the body goes into a
  // branch that is always taken, and the simplifier removes the rest.
  Value open_certain_branch() {
    return new_.add({.op = Op::if_}, {add_number(module_, new_, module_.types.boolean(), 1)});
  }

  void add_other_arm(Value branch, Type result) {
    new_.add({.op = Op::else_});
    Values args;
    if (result) args.push_back(new_.add({.op = Op::undef, .type = result}));
    new_.add({.op = Op::exit, .imm = branch.index}, args);
  }

  Module& module_;
  const CallPlan& plan_;
  Body new_;
  std::vector<Frame> frames_;
};

// Growing a body copies it and touches fresh pages, which costs more than this count.
size_t expected_size(const Module& module, FunctionId id, const CallPlan& plan) {
  constexpr size_t kAddedByACall = 8;
  size_t size = 0;
  for (SmallVector<FunctionId> work = {id}; !work.empty() && size < kMostInstructions;) {
    const Body& body = module.functions[work.back()].body;
    work.pop_back();
    size += body.size() + kAddedByACall;
    for (const Value value : body.landmarks()) {
      if (body[value].op == Op::call && plan[body[value].callee()].is_inlined)
        work.push_back(body[value].callee());
    }
  }
  return size + size / 8;
}

}  // namespace

void inline_calls(Module& module, FunctionId id, const CallPlan& plan) {
  Function& function = module.functions[id];
  if (plan[id].by_value != 0 || has_calls_to_inline(function, plan))
    function.body = Inliner(module, plan, expected_size(module, id, plan)).run(id);
}

}  // namespace satura
