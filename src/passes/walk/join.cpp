#include "passes/walk/join.h"

#include <algorithm>

#include "analysis/effects.h"
#include "ir/scalar.h"
#include "ir/spirv_names.h"
#include "support/last_first.h"

namespace satura {

Join::Join(Code& code, Body& body, const Body& old, const Values& old_params, std::span<const Edge> edges,
           Value opener)
    : code_(code), body_(body), edges_(edges), opened_at_(opener) {
  for (size_t i = 0; i < old_params.size(); ++i) {
    columns_.push_back({.param = old[old_params[i]], .old_param = old_params[i]});
    for (const Edge& edge : edges) values_.push_back(edge.args[i]);
  }

  SmallVector<PlaceId, 16> places;
  for (const Edge& edge : edges) {
    for (const auto& [place, value] : edge.changes) places.push_back(place);
  }
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  for (const PlaceId place : places) {
    columns_.push_back({.param = code.variables.param_for(place), .place = place});
    values_.insert(values_.end(), edges.size(), code.variables.current(place));
  }
  for (size_t i = 0; i < edges.size(); ++i) {
    for (const auto& [place, value] : edges[i].changes) {
      const size_t column =
          old_params.size() + (std::lower_bound(places.begin(), places.end(), place) - places.begin());
      values_[column * edges.size() + i] = value;
    }
  }
}

// The plain store that is the last thing to happen before a position, or none.
Value Join::store_before(Value position) const {
  constexpr uint32_t kFurthest = 64;
  const Module& module = code_.builder.module();
  for (Value value = position.previous(); value && position.index - value.index < kFurthest;
       value = value.previous()) {
    const Inst& inst = body_[value];
    if (inst.flags.has(flag::kOrdered)) return {};
    if (inst.op == Op::store) return value;
    if (inst.is_pinned() && !is_merely_guarded(module, body_, inst)) return {};
  }
  return {};
}

void Join::sink_stores() {
  const Module& module = code_.builder.module();
  while (edges_.size() > 1) {
    Values stores;
    for (const Edge& edge : edges_) {
      const Value store = store_before(edge.inst);
      if (!store) return;
      stores.push_back(store);
      if (body_[store].arg(0) != body_[stores[0]].arg(0) || body_[store].imm != body_[stores[0]].imm) return;
    }
    const Inst first = body_[stores[0]];
    const Type type = body_[first.arg(1)].type;
    // Only a store may take a rounded 16-bit conversion, and only 32 bits and more are always values.
    if (!code_.builder.is_visible(first.arg(0)) || module.types[type].sort == Sort::none ||
        module.types[type].bits == 8 || module.types[type].bits == 16)
      return;

    Flags flags = flag::kRelaxed;
    for (const Value store : stores) {
      const Inst& stored = body_[body_[store].arg(1)];
      if (!is_leaf(stored.op)) flags = flags & stored.flags;
      values_.push_back(body_[store].arg(1));
      body_.edit(store) = {};
    }
    const bool may_relax =
        module.types[type].sort == Sort::floating &&
        std::ranges::none_of(row(columns_.size()), [&](Value value) { return is_leaf(body_[value].op); });
    columns_.push_back({.param = {Op::param, may_relax ? flags : Flags(), type}, .store = first});
  }
}

// The value that every edge brings, where one that is undefined may bring anything. None if they differ.
Value Join::one_value(size_t column) const {
  const std::span<const Value> values = row(column);
  const auto is_defined = [&](Value value) { return body_[value].op != Op::undef; };
  const auto first = std::ranges::find_if(values, is_defined);
  if (first == values.end()) return values[0];
  if (std::any_of(first, values.end(), [&](Value value) { return value != *first && is_defined(value); }))
    return {};
  // Computing it for the edges that did not would take it out of its branch.
  const bool is_for_all =
      std::ranges::all_of(values, is_defined) || is_leaf(body_[*first].op) || *first < opened_at_;
  return is_for_all && code_.builder.is_visible(*first) ? *first : Value();
}

Values Join::pass_arguments(Value condition) {
  const Module& module = code_.builder.module();
  const auto is_truth = [&](Value value, bool truth) {
    return body_[value].op == Op::constant && body_[value].type == body_[condition].type &&
           Scalar(module, body_, value).as_bool() == truth;
  };
  if (columns_.empty()) return {};
  SmallVector<size_t> distinct;
  InternTable<Handle<Column>> by_values(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    columns_[i].result = one_value(i);
    if (condition && is_truth(row(i)[0], true) && is_truth(row(i)[1], false)) columns_[i].result = condition;
    if (columns_[i].result) continue;
    uint64_t hash = 0;
    for (const Value value : row(i)) hash = hash_mix(hash, value.index + 1);
    const auto known = by_values.find(
        hash, [&](Handle<Column> other) { return std::ranges::equal(row(other.index), row(i)); });
    columns_[i].twin = known ? known.index : i;
    if (known) {
      Flags& flags = columns_[known.index].param.flags;
      flags = stricter(flags, columns_[i].param.flags);
    } else {
      by_values.insert(hash, Handle<Column>(i));
      distinct.push_back(i);
    }
  }

  Values own_args;
  for (size_t i = 0; i < edges_.size(); ++i) {
    Values args;
    for (const size_t column : distinct) args.push_back(row(column)[i]);
    if (edges_[i].inst) {
      body_.set_args(edges_[i].inst, args);
    } else {
      own_args = args;
    }
  }
  return own_args;
}

void Join::add_params() {
  for (size_t i = 0; i < columns_.size(); ++i) {
    Column& column = columns_[i];
    if (!column.result)
      column.result = column.twin == i ? code_.builder.append(column.param) : columns_[column.twin].result;
  }
  bind_results();
}

uint32_t Join::select_count() const {
  uint32_t count = 0;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (row(i)[0] != row(i)[1]) count += code_.builder.module().types[columns_[i].param.type].lanes;
  }
  return count;
}

bool Join::can_select() const {
  const Module& module = code_.builder.module();
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Type type = columns_[i].param.type;
    if (row(i)[0] != row(i)[1] &&
        !(module.types[type].is_scalar_or_vector() && module.allows_arithmetic(type)))
      return false;
  }
  return true;
}

void Join::add_selects(Value condition, Origin origin) {
  Builder& builder = code_.builder;
  // A hint of the likely way is for the branch, and would only hide the condition from the rules.
  if (const Inst& hint = body_[condition];
      hint.op == Op::carried && hint.arg_count != 0 &&
      builder.module().forms[hint.form()].inst.opcode == spv::OpExpectKHR &&
      body_[hint.arg(0)].type == hint.type)
    condition = hint.arg(0);
  for (size_t i = 0; i < columns_.size(); ++i) {
    const Inst& param = columns_[i].param;
    columns_[i].result = row(i)[0];
    if (row(i)[0] == row(i)[1]) continue;
    const Value lanes =
        builder.swizzle(condition, LaneMap(), builder.module().types[param.type].lanes, origin);
    columns_[i].result =
        builder.build({Op::select, param.flags, param.type, 0, origin}, {lanes, row(i)[0], row(i)[1]});
  }
  bind_results();
}

void Join::bind_results() {
  for (const Column& column : last_first(std::span<const Column>(columns_))) {
    if (column.place) {
      code_.variables.set(column.place, column.result);
    } else if (column.old_param) {
      code_.bind(column.old_param,
                 code_.builder.build({.op = Op::copy, .flags = column.param.flags & flag::kNonUniform},
                                     {column.result}));
    } else {
      code_.memory.store(column.store, column.store.arg(0), column.result);
    }
  }
}

}  // namespace satura
