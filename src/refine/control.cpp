// Calls, branches and joins.
#include <algorithm>
#include <utility>

#include "refine/executor.h"

namespace satura::refine {
namespace {

constexpr uint32_t kFloatControls2 = 6029;  // The capability.

}  // namespace

Executor::Executor(Workspace& workspace, const check::Program& program, Side side)
    : workspace_(workspace),
      graph_(workspace.graph),
      terms_(graph_.terms),
      conditions_(graph_.conditions),
      doubts_(graph_.doubts),
      program_(program),
      module_(program.module()),
      side_(side),
      layout_(program.layout({.keeps_defaults = true})),
      arithmetic_(graph_, workspace.prover, module_,
                  [&workspace, side](Term term) {
                    return side == Side::original && !workspace.sweeper.is_offered(term);
                  }),
      has_explicit_modes_(module_.has_capability(kFloatControls2)),
      loop_(terms_.constant(kToken, 0)) {
  const auto is_fixed = [&](Type part) { return has_fixed_size(part); };
  for (const Type type : module_.types.keys()) {
    const TypeInfo& info = module_.types[type];
    is_fixed_.add(info.kind == TypeKind::array ? info.count != 0 && is_fixed(info.element)
                                               : std::ranges::all_of(info.members, is_fixed));
  }
}

void Executor::stop(std::string_view why) const {
  if (site_.module == nullptr) fail<NoProof>("{}", why);
  fail<NoProof>("{}, at the {}{}", why, workspace_.describe(site_),
                side_ == Side::changed ? " of the changed module" : "");
}

Behaviour Executor::run(const EntryPoint& entry) {
  if (side_ == Side::original) workspace_.prover.assume(hazards_);
  add_variables(entry);
  const Start begun = start();
  call(entry.function, {});
  if (path_.guard != kNever) end_invocation("return", {}, true);
  join(take_edges(begun, Op::halt, {}), begun);
  for (const LoopSummary& loop : workspace_.loops) {
    if (side_ == Side::changed || paired_loops_.contains(loop.marker)) continue;
    fail<NoProof>("{}",
                  loop_obstacle_.empty() ? "a loop of the changed module has no partner" : loop_obstacle_);
  }
  if (path_.guard == kNever) return {.hazards = hazards_};
  return {.ends = path_.guard, .world = read({}), .outputs = outputs(), .hazards = hazards_};
}

std::vector<Executor::Datum> Executor::call(FunctionId function, std::vector<Datum> args) {
  if (!module_.functions[function].has_body()) stop("a function is imported");
  const Body& body = module_.functions[function].body;
  graph_.budget.spend(4 * body.size());
  Frame frame{function, body, Table<Value, Datum>(body.size())};
  Frame* const caller = std::exchange(frame_, &frame);
  const Start begun = start();
  for (size_t i = 0; i < args.size(); ++i) {
    finish_result(body[Value(i)], args[i]);
    frame.values[Value(i)] = std::move(args[i]);
  }
  run_region(body.parameters().past());
  frame_ = caller;
  return join(take_edges(begun, Op::return_, {}), begun);
}

void Executor::run_region(Value first) {
  const Budget::Level level(graph_.budget);
  const Body& body = frame_->body;
  for (Value at = first; path_.guard != kNever; at = at.next()) {
    const Inst& inst = body[at];
    if (inst.op == Op::nop || inst.op == Op::param || is_leaf(inst.op)) continue;
    site_ = {&module_, frame_->function, at};
    workspace_.sites[Term(terms_.size())] = site_;
    if (is_terminator(inst.op)) return leave(inst);
    if (!has(inst.op, kOpens)) {
      execute(at);
      continue;
    }
    const Start begun = start();
    switch (inst.op) {
      case Op::if_: run_if(at); break;
      case Op::switch_: run_switch(at); break;
      case Op::loop: run_loop(at); break;
      default: run_region(at.next());
    }
    const bool may_reconverge = inst.op != Op::block || inst.detail() != kEndsAtContinue;
    std::vector<Datum> results = join(take_edges(begun, Op::exit, at), begun, may_reconverge);
    at = body.end_of(at);
    set_params(at, std::move(results));
  }
}

// A branch on a value in doubt puts all that follows in doubt.
Term Executor::decided_by(Value value) {
  const Lane lane = doubts_.in_full(datum_of(value).lanes[0]);
  add_hazards(lane.doubts);
  return lane.term;
}

void Executor::run_if(Value at) {
  const If branch(frame_->body, at);
  const Cond taken = terms_.cond_of(decided_by(branch.condition));
  Path other = path_;
  other.guard = conditions_.unless(path_.guard, taken);
  path_.guard = conditions_.both(path_.guard, taken);
  run_region(at.next());
  path_ = std::move(other);
  run_region(branch.arms[1].marker.next());
}

void Executor::run_switch(Value at) {
  const Body& body = frame_->body;
  const Switch branch(body, at);
  const Term selector = decided_by(branch.selector);
  const auto labels_of = [&](Value marker) -> const CaseLabelsInfo& {
    return module_.case_labels[CaseLabels(body[marker].detail())];
  };
  std::vector<Cond> matches;
  Cond matches_any = kNever;
  for (const Value marker : branch.cases) {
    Cond& match = matches.emplace_back(kNever);
    for (const uint64_t label : labels_of(marker).values)
      match = conditions_.either(
          match, terms_.test(Kind::equal, {selector, terms_.constant(terms_[selector].format, label)}));
    matches_any = conditions_.either(matches_any, match);
  }
  const Path entry = path_;
  const Start begun = start();
  auto match = matches.begin();
  for (const Value marker : branch.cases) {
    const Cond is_picked = conditions_.either(
        *match++, labels_of(marker).is_default ? conditions_.negation(matches_any) : kNever);
    path_ = entry;
    path_.guard = conditions_.both(entry.guard, is_picked);
    if (path_.guard != kNever)
      leave({.op = Op::fallthrough,
             .imm = at.index,
             .arg_count = body[marker].arg_count,
             .arg_data = body[marker].arg_data});
    set_params(marker, join(take_edges(begun, Op::fallthrough, at), begun, false));
    run_region(marker.next());
  }
}

void Executor::leave(const Inst& terminator) {
  switch (terminator.op) {
    case Op::unreachable:
      add_hazard({{Flaw::trapped}});
      path_.guard = kNever;
      return;
    case Op::discard: return end_invocation("OpKill", {}, false);
    case Op::halt: return end_invocation(name_of(terminator), operands_of(terminator), false);
    default: break;
  }
  std::vector<Datum> args(terminator.arg_count);
  std::ranges::transform(terminator.args(), args.begin(), [&](Value arg) { return datum_of(arg); });
  add_edge(terminator.op, terminator.op == Op::return_ ? Value() : terminator.link(), std::move(args));
}

void Executor::add_edge(Op op, Value target, std::vector<Datum> args) {
  graph_.budget.spend(10 + path_.objects.size());
  edges_.push_back({op, target, std::exchange(path_, {.guard = kNever}), std::move(args)});
}

std::vector<Executor::Edge> Executor::take_edges(const Start& start, Op op, Value target) {
  const auto stays = [&](const Edge& edge) { return edge.op != op || edge.target != target; };
  const auto taken =
      std::stable_partition(edges_.begin() + static_cast<ptrdiff_t>(start.edges), edges_.end(), stays);
  std::vector<Edge> edges(std::make_move_iterator(taken), std::make_move_iterator(edges_.end()));
  edges_.erase(taken, edges_.end());
  return edges;
}

// By Vulkan's default rules, invocations reconverge only after a construct that they all leave by its end.
std::vector<Executor::Datum> Executor::join(std::vector<Edge> edges, const Start& start,
                                            bool may_reconverge) {
  path_ = {.guard = kNever};
  if (edges.empty()) return {};
  Path& first = edges[0].path;
  first.objects.resize(start.objects);
  const bool reconverges = may_reconverge && start.has_reconverged && edges_.size() == start.edges;
  if (edges.size() == 1) {
    path_ = std::move(first);
    path_.has_reconverged |= reconverges;
    return std::move(edges[0].args);
  }

  Cond guard = kNever;
  for (const Edge& edge : edges) guard = conditions_.either(guard, edge.path.guard);
  std::vector<LaneCase> cases(edges.size());
  for (size_t i = 0; i < edges.size(); ++i) cases[i].when = conditions_.simplify(edges[i].path.guard, guard);
  const auto merge = [&](const auto& lanes_of) {
    LaneList merged(lanes_of(edges[0]).size());
    graph_.budget.spend(merged.size() * edges.size());
    for (size_t cell = 0; cell < merged.size(); ++cell) {
      for (size_t i = 0; i < edges.size(); ++i) cases[i].lane = lanes_of(edges[i])[cell];
      merged[cell] = doubts_.choose(cases, guard);
    }
    return merged;
  };
  Path joined{guard, reconverges, first.objects};
  for (size_t k = 0; k < start.objects; ++k) {
    if (std::ranges::all_of(edges,
                            [&](const Edge& edge) { return edge.path.objects[k] == first.objects[k]; }))
      continue;
    joined.objects[k] = std::make_shared<LaneList>(
        merge([&](const Edge& edge) -> const LaneList& { return *edge.path.objects[k]; }));
  }
  std::vector<Datum> results(edges[0].args.size());
  for (size_t k = 0; k < results.size(); ++k) {
    for (const Edge& edge : edges) {
      const Datum& arg = edge.args[k];
      if (arg.lanes.empty() || arg.descriptor || arg.pointer.matrix.stride != 0)
        stop("a pointer or a descriptor is chosen as the shader runs");
    }
    results[k].lanes = merge([&](const Edge& edge) -> const LaneList& { return edge.args[k].lanes; });
  }
  path_ = std::move(joined);
  return results;
}

void Executor::set_params(Value marker, std::vector<Datum> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    const Value param = frame_->body.params(marker)[i];
    finish_result(frame_->body[param], values[i]);
    frame_->values[param] = std::move(values[i]);
  }
}

}  // namespace satura::refine
