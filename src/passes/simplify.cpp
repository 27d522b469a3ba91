#include "passes/simplify.h"

#include <algorithm>
#include <optional>

#include "analysis/counters.h"
#include "ir/scalar.h"
#include "ir/spirv_names.h"
#include "passes/walk/join.h"

namespace satura {
namespace {

// In the units of the op table: what both arms of a branch, and the selects after them, may cost.
constexpr uint32_t kBranchCost = 10 * kAlu, kRequestedBranchCost = 256 * kAlu;

class Walk {
 public:
  Walk(Module& module, const Body& old, Body& body, Rulebook& rules, const WalkOptions& options)
      : module_(module),
        may_add_phis_(options.may_add_phis),
        old_(old),
        body_(body),
        live_(find_live_lanes(module, old)),
        code_(module, old, body, rules, live_, options) {}

  bool run() {
    for (const Value param : old_.parameters()) code_.bind(param, append(old_[param]));
    code_.start();
    for (Value at = old_.parameters().past(); at;) at = step(at);
    return code_.needs_another_walk;
  }

 private:
  struct Frame {
    Value old_opener, old_marker, old_end;
    Value opener;  // A block, if only one way through the old construct is left.
    Value condition;
    Code::Mark mark{};
    Values results;  // The live params of the old end.
    std::vector<Edge> edges;
    size_t tail_exits = 0;  // The edges that end a region of the construct's own.

    // Of a switch.
    std::vector<Values> case_args;  // Last first.
    std::optional<Edge> fallthrough;

    // Of a loop: the old params and the places that its params stand for.
    Values params;
    std::vector<PlaceId> places;
  };

  Value append(const Inst& inst, std::span<const Value> args = {}) {
    return code_.builder.append(inst, args);
  }
  bool is_block(const Frame& frame) const { return body_[frame.opener].op == Op::block; }

  Values live_params(Value marker) const {
    Values params;
    for (const Value param : old_.params(marker)) {
      if (live_[param] != 0) params.push_back(param);
    }
    return params;
  }

  // What an old edge passes to some of a marker's params.
  Values edge_args(Value edge, const Values& params) {
    Values args;
    for (const Value param : params) args.push_back(code_(arg_for(old_, edge, param)));
    return args;
  }

  void bind(const Values& params, const Values& values) {
    for (size_t i = 0; i < params.size(); ++i) code_.bind(params[i], values[i]);
  }

  // Each step returns the old instruction to go on with, or none at the end of the function.
  Value step(Value at) {
    const Inst& inst = old_[at];
    if (live_[at] == 0 || inst.op == Op::param) return at.next();
    switch (inst.op) {
      case Op::block: return open_block(at);
      case Op::if_: return open_if(at);
      case Op::loop: return open_loop(at);
      case Op::switch_: return open_switch(at);
      case Op::else_: return start_else(at);
      case Op::case_: return start_case(at);
      case Op::end: return close();
      case Op::exit: return exit(at);
      case Op::repeat: return repeat(at);
      case Op::fallthrough: return fall_through(at);
      default: break;
    }
    if (!is_terminator(inst.op)) {
      code_.rebuild(at);
      return at.next();
    }
    append(inst, code_.args(inst));
    code_.memory.expose();
    return after_terminator();
  }

  Value after_terminator() const {
    if (frames_.empty()) return {};
    const Frame& frame = frames_.back();
    return is_block(frame) ? frame.old_end : old_[frame.old_marker].link();
  }

  Frame& open(Value old_opener, const Inst& marker, std::span<const Value> args = {}) {
    Frame& frame =
        frames_.emplace_back(Frame{old_opener, old_opener, old_.end_of(old_opener), append(marker, args)});
    frame.edges.reserve(2);
    frame.results = live_params(frame.old_end);
    frame.mark = code_.open_region(frame.opener, old_opener);
    return frame;
  }

  // Once its loop is gone, what follows the block may be the code of another loop, and expect reconvergence.
  Value open_block(Value at) {
    const bool is_in_loop = !frames_.empty() && body_[frames_.back().opener].op == Op::loop;
    open(at, {.op = Op::block, .imm = Inst::detail_imm(is_in_loop ? old_[at].detail() : 0)});
    return at.next();
  }

  // The construct goes one way only, from this marker on.
  Value open_as_block(Value old_opener, Value marker) {
    const Values params = live_params(marker);
    if (old_[marker].op == Op::loop || old_[marker].op == Op::case_) bind(params, edge_args(marker, params));
    open(old_opener, {.op = Op::block}).old_marker = marker;
    code_.needs_another_walk = true;
    return marker.next();
  }

  Value open_if(Value at) {
    const Value condition = code_(old_[at].arg(0));
    const Scalar truth(module_, body_, condition);
    if (truth.is_constant() || truth.op() == Op::undef) {
      return open_as_block(at, truth.is_constant() && truth.as_bool() ? at : old_[at].link());
    }
    open(at, old_[at], std::array{condition}).condition = condition;
    code_.assumptions.assume(condition, true);
    return at.next();
  }

  Value start_else(Value at) {
    Frame& frame = frames_.back();
    code_.close_region(frame.mark);
    frame.old_marker = at;
    frame.mark = code_.open_region(append(old_[at]), frame.old_opener);
    code_.assumptions.assume(frame.condition, false);
    return at.next();
  }

  Value open_switch(Value at) {
    const Value selector = code_(old_[at].arg(0));
    const Scalar number(module_, body_, selector);
    const Value first_case = old_[at].link();
    if (number.is_constant() || old_[old_[first_case].link()].op == Op::end) {
      Value taken;
      for (const Value marker : Switch(old_, at).cases) {
        const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(old_[marker].detail())];
        const bool matches = number.is_constant() && std::ranges::count(labels.values, number.as_uint()) != 0;
        if (matches || (labels.is_default && !taken)) taken = marker;
      }
      return open_as_block(at, taken);
    }
    // Nothing can stand between a switch and its cases, so their arguments are made first.
    std::vector<Values> entries;
    for (const Value marker : Switch(old_, at).cases) {
      entries.push_back(edge_args(marker, live_params(marker)));
    }
    std::ranges::reverse(entries);
    open(at, old_[at], std::array{selector}).case_args = std::move(entries);
    return first_case;
  }

  Value start_case(Value at) {
    Frame& frame = frames_.back();
    code_.close_region(frame.mark);
    frame.old_marker = at;
    const Values params = live_params(at);
    std::vector<Edge> edges = {{.args = frame.case_args.back()}};
    frame.case_args.pop_back();
    if (frame.fallthrough) edges.push_back(*std::exchange(frame.fallthrough, std::nullopt));
    Join join(code_, body_, old_, params, edges, frame.opener);
    frame.mark = code_.open_region(append(old_[at], join.pass_arguments()), frame.old_opener);
    join.add_params();
    const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(old_[at].detail())];
    if (edges.size() == 1 && !labels.is_default && labels.values.size() == 1) {
      const Value selector = body_[frame.opener].arg(0);
      code_.assumptions.assume_equal(selector, code_.builder.constant(body_[selector].type, labels.values));
    }
    return at.next();
  }

  Value fall_through(Value at) {
    Frame& frame = frames_.back();
    const Value next_case = old_[frame.old_marker].link();
    const Values params = live_params(next_case);
    const Values args = edge_args(at, params);
    if (is_block(frame)) {
      bind(params, args);
      frame.old_marker = next_case;
      return next_case.next();
    }
    frame.fallthrough = {append({.op = Op::fallthrough, .imm = frame.opener.index}), args,
                         code_.variables.changes(frame.mark.variables, next_case)};
    return next_case;
  }

  // Among earlier scalar params with their first values: one that starts alike, and takes the same step.
  Value find_twin(Value repeat, Value param, Value first, const Values& earlier, const Values& firsts) const {
    constexpr size_t kMostCandidates = 16;
    const auto next_of = [&](Value of) { return arg_for(old_, repeat, of); };
    if (!code_.builder.type_of(first).is_scalar()) return {};
    for (size_t i = 0; i < std::min(earlier.size(), kMostCandidates); ++i) {
      if (firsts[i] != first || old_[earlier[i]].flags != old_[param].flags) continue;
      if (next_of(earlier[i]) == next_of(param)) return earlier[i];
      const Inst& own = old_[next_of(param)];
      const Inst& other = old_[next_of(earlier[i])];
      const auto is_alike = [&](Value a, Value b) { return a == b || (a == param && b == earlier[i]); };
      if (is_arithmetic(own.op) && own.op == other.op && own.flags == other.flags &&
          std::ranges::equal(own.args(), other.args(), is_alike)) {
        return earlier[i];
      }
    }
    return {};
  }

  Value add_loop_param(const Loop& loop, Value old, Value first) {
    const Value param = append(old_[old]);
    if (old_[arg_for(old_, loop.repeat, old)].op != Op::iadd || !code_.builder.type_of(param).is_scalar())
      return param;
    ValueFacts& facts = code_.builder.facts();
    if (const auto known = counter_facts(module_, old_, loop, old, facts.integer(first, LaneMap(), 1)))
      facts.assume(param, *known);
    return param;
  }

  Value open_loop(Value at) {
    const Loop loop(old_, at);
    if (!loop.repeat) return open_as_block(at, at);

    // A param that never changes is its first value, and one that moves in step with another is that one.
    Values params;
    Values args;
    SmallVector<std::pair<Value, Value>> twins;
    for (const Value param : live_params(at)) {
      const Value first = code_(arg_for(old_, at, param));
      const Value next = arg_for(old_, loop.repeat, param);
      if (next == param || next == arg_for(old_, at, param) || old_[next].op == Op::undef) {
        code_.bind(param, first);
        code_.needs_another_walk = true;
        continue;
      }
      if (const Value twin = find_twin(loop.repeat, param, first, params, args)) {
        twins.emplace_back(param, twin);
        continue;
      }
      params.push_back(param);
      args.push_back(first);
    }
    std::vector<PlaceId> places = code_.locals.carried_by(at, loop.end);
    for (const PlaceId place : places) args.push_back(code_.variables.current(place));

    code_.memory.forget(code_.written_by({at, loop.end}));
    Frame& frame = open(at, old_[at], args);
    for (size_t i = 0; i < params.size(); ++i)
      code_.bind(params[i], add_loop_param(loop, params[i], args[i]));
    for (const PlaceId place : places) code_.variables.set(place, append(code_.variables.param_for(place)));
    for (const auto& [param, twin] : twins) code_.bind(param, code_(twin));
    frame.params = std::move(params);
    frame.places = std::move(places);
    return at.next();
  }

  Value repeat(Value at) {
    const Frame& frame = frames_.back();
    Values args = edge_args(at, frame.params);
    for (const PlaceId place : frame.places) args.push_back(code_.variables.current(place));
    for (size_t i = 0; i < args.size(); ++i) {
      code_.needs_another_walk |=
          args[i] == body_.params(frame.opener)[i] || args[i] == body_[frame.opener].arg(i);
    }
    append({.op = Op::repeat, .imm = frame.opener.index, .origin = old_[at].origin}, args);
    code_.memory.expose();
    return frame.old_end;
  }

  Value exit(Value at) {
    Frame& target = *std::ranges::lower_bound(frames_, old_[at].link(), {}, &Frame::old_opener);
    const Values args = edge_args(at, target.results);
    const bool is_tail = &target == &frames_.back();
    if (is_tail && is_block(target) && target.edges.empty()) {
      bind(target.results, args);
      const Value next = target.old_end.next();
      dissolve();
      return next;
    }
    target.edges.push_back({append({.op = Op::exit, .imm = target.opener.index, .origin = old_[at].origin}),
                            args, code_.variables.changes(target.mark.variables, target.old_end)});
    target.tail_exits += is_tail ? 1 : 0;
    if (!is_tail) code_.memory.expose();
    return after_terminator();
  }

  void dissolve() {
    body_.dissolve();
    code_.merge_region();
    frames_.pop_back();
  }

  Value close() {
    if (frames_.back().edges.empty() && is_block(frames_.back())) {
      dissolve();
      return after_terminator();
    }
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    code_.close_region(frame.mark);
    if (body_[frame.opener].op == Op::loop) {
      code_.needs_another_walk |= body_[body_.terminator_before(body_.values().past())].op != Op::repeat;
    }
    if (frame.edges.empty()) {
      append({.op = Op::end});
      append({.op = Op::unreachable});
      return after_terminator();
    }

    Join join(code_, body_, old_, frame.results, frame.edges, frame.opener);
    if (may_add_phis_) join.sink_stores();
    const bool is_diamond = frame.condition && frame.tail_exits == 2 && frame.edges.size() == 2;
    if (is_diamond && should_flatten(frame, join)) {
      const Origin origin = body_[frame.opener].origin;
      for (const Edge& edge : frame.edges) body_.edit(edge.inst) = {};
      body_.dissolve();
      join.add_selects(frame.condition, origin);
      code_.needs_another_walk = true;
      return frame.old_end.next();
    }
    join.pass_arguments(is_diamond ? frame.condition : Value());
    append({.op = Op::end});
    join.add_params();
    if (frame.condition && frame.edges.size() == 1) {
      code_.assumptions.assume(frame.condition, frame.edges[0].inst < body_[frame.opener].link());
    }
    return frame.old_end.next();
  }

  // Both arms would always run, so they must be cheap and hold nothing that needs its guard.
  bool should_flatten(const Frame& frame, const Join& join) const {
    const uint32_t control = body_[frame.opener].detail();
    if ((control & spv::SelectionControlDontFlattenMask) != 0 || !join.can_select()) return false;
    const uint32_t limit =
        (control & spv::SelectionControlFlattenMask) != 0 ? kRequestedBranchCost : kBranchCost;
    uint32_t cost = kAlu * join.select_count();
    for (const Value value : HandleRange(frame.opener.next(), body_.values().past())) {
      const Inst& inst = body_[value];
      if (inst.op == Op::exit || inst.op == Op::else_) continue;
      if (inst.is_pinned()) return false;
      if (inst.op == Op::carried) cost += kSlow * 4;
      if (is_arithmetic(inst.op)) {
        cost += info(inst.op).cost *
                std::max(module_.types[inst.type].lanes, code_.builder.type_of(inst.arg(0)).lanes);
      }
      if (cost > limit) return false;
    }
    return true;
  }

  Module& module_;
  bool may_add_phis_;
  const Body& old_;
  Body& body_;
  Liveness live_;
  Code code_;
  std::vector<Frame> frames_;
};

}  // namespace

bool simplify(Module& module, Function& function, Rulebook& rules, const WalkOptions& options) {
  Body body(function.body.size());
  const bool needs_another_walk = Walk(module, function.body, body, rules, options).run();
  function.body = std::move(body);
  return needs_another_walk;
}

}  // namespace satura
