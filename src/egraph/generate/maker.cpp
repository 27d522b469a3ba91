#include "egraph/generate/maker.h"

#include <algorithm>
#include <array>

#include "ir/consumers.h"
#include "support/bits.h"

namespace satura {

bool may_regroup(const Graph& graph, Value node, Keeps keeps) {
  const Inst& inst = graph[node];
  // A product has no terms to reorder, so it keeps its relative error either way.
  const bool reorders = keeps == Keeps::absolute_error && has(inst.op, kSums);
  const Flags tolerance = flag::kMayRound | flag::kMayRescale | (reorders ? flag::kMayCancel : Flags());
  return !inst.is_pinned() && graph.licence().permits(graph.body(), inst, flag::kFloatFreedoms | tolerance);
}

bool is_free_to_regroup(const Graph& graph, Value node, Keeps keeps) {
  const Inst& inst = graph[node];
  const TypeInfo& type = graph.type_of(node);
  if (!is_arithmetic(inst.op) || type.sort != Sort::floating) return false;
  const auto fits = [&](Value value) {
    const TypeInfo& info = graph.type_of(value);
    return info.kind == TypeKind::matrix || info.lanes <= kWidestVector;
  };
  return fits(node) && fits(inst.arg(0)) && may_regroup(graph, node, keeps);
}

double number_in(const Graph& graph, Value constant, uint32_t lane) {
  const TypeInfo& type = graph.type_of(constant);
  const uint64_t word = graph.module().globals[graph[constant].global()].lanes[lane];
  return type.sort == Sort::floating ? decode_float(word, type.bits)
                                     : static_cast<double>(sign_extend(word, type.bits));
}

std::optional<ValueLane> splat_in(const Graph& graph, Value node) {
  const Inst& inst = graph[node];
  if (inst.op == Op::constant) {
    const auto& words = graph.module().globals[inst.global()].lanes;
    if (std::ranges::count(words, words[0]) == std::ssize(words)) return ValueLane{node};
  } else if (inst.op == Op::swizzle &&
             std::ranges::count(inst.args(), inst.arg(0)) == std::ssize(inst.args())) {
    if (inst.lanes() == LaneMap::splat(inst.lanes()[0], inst.arg_count))
      return ValueLane{inst.arg(0), inst.lanes()[0]};
  }
  return std::nullopt;
}

Maker::Maker(Graph& graph, Value root, Flags flags)
    : graph_(graph),
      root_(root),
      scalar_(graph.type_of(root).scalar),
      origin_(graph[root].origin),
      flags_(flags - flag::kNoWrap),
      first_rewrite_(graph.rules().history().size()) {
  if (graph.options().checks_generators) step_.emplace();
}

void Maker::take_apart(Value node) {
  flags_ = stricter(flags_, graph_[node].flags);
  if (step_) step_->opened.push_back(node);
}

void Maker::rest_on(const Grounds& grounds) {
  detours_.insert(detours_.end(), grounds.detours.begin(), grounds.detours.end());
  if (step_) step_->opened.insert(step_->opened.end(), grounds.opened.begin(), grounds.opened.end());
}

Value Maker::build(const Inst& inst, std::span<const Value> args) {
  const Value answer = graph_.builder().build(inst, args);
  if (step_) step_->requests.push_back({inst, SmallVector<Value, kMaxArity>(args), answer});
  return answer;
}

Value Maker::apply(Op op, std::initializer_list<Value> operands) {
  uint32_t lanes = 1;
  if (has(op, kLanewise)) {
    for (const Value operand : operands) lanes = std::max<uint32_t>(lanes, graph_.type_of(operand).lanes);
  }
  std::array<Value, kMaxArity> args;
  std::array<Type, kMaxArity> types;
  size_t count = 0;
  for (const Value operand : operands) {
    args[count] = graph_.type_of(operand).lanes < lanes ? select_lanes(operand, LaneMap(), lanes) : operand;
    types[count] = graph_[args[count]].type;
    ++count;
  }
  const Type result =
      has(op, kLanewise) ? types[0] : result_type(graph_.module().types, op, std::span(types).first(count));
  is_usable_ &= may_use(graph_.module(), op, result);
  return build({op, flags_, result, 0, origin_}, std::span(args).first(count));
}

Value Maker::constant(Type type, std::span<const double> lanes) {
  const TypeInfo& info = graph_.module().types[type];
  is_usable_ &= may_use(graph_.module(), Op::constant, type);
  Lanes words;
  for (uint32_t lane = 0; lane < info.lanes; ++lane) {
    if (info.sort == Sort::integer || lanes[lane] == 0) {
      words[lane] = static_cast<uint64_t>(static_cast<int64_t>(lanes[lane])) & low_mask(info.bits);
      continue;
    }
    words[lane] = encode_float(lanes[lane], info.bits);
    is_usable_ &= Licence::is_in_range(words[lane], info.bits, flags_);
  }
  return graph_.builder().constant(type, words);
}

Value Maker::select_lanes(Value source, LaneMap lanes, uint32_t count) {
  if (graph_.type_of(source).lanes == count && lanes == LaneMap::identity(count)) return source;
  std::array<Value, kMaxLanes> sources;
  sources.fill(source);
  const Type type = graph_.module().types.with_lanes(graph_[source].type, count);
  return build({Op::swizzle, {}, type, lanes.bits(), origin_}, std::span(sources).first(count));
}

Value Maker::gather(std::span<const ValueLane> lanes) {
  std::array<Value, kWidestVector> sources;
  LaneMap map;
  for (size_t i = 0; i < lanes.size(); ++i) {
    sources[i] = lanes[i].value;
    map.set(i, lanes[i].index);
  }
  const Inst swizzle{Op::swizzle, flags_, type(lanes.size()), map.bits(), origin_};
  return build(swizzle, std::span(sources).first(lanes.size()));
}

Value Maker::column(Value matrix, uint32_t index) {
  return build({Op::extract, {}, graph_.type_of(matrix).element, index, origin_}, {&matrix, 1});
}

Value Maker::matrix(std::span<const Value> columns) {
  const Type type = graph_.module().types.matrix(graph_[columns[0]].type, columns.size());
  is_usable_ &= may_use(graph_.module(), Op::construct, type);
  return build({Op::construct, {}, type, 0, origin_}, columns);
}

void Maker::offer(Value other, std::string_view generator) {
  if (!is_usable_ || !graph_.rules().admit_generated(generator)) return;
  const Derivation derivation{generator, detours_, first_rewrite_};
  if (step_) check_identity(graph_, *step_, root_, other, derivation);
  graph_.offer(root_, other, derivation);
}

}  // namespace satura
