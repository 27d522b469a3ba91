#include "passes/out_of_ssa.h"

#include <algorithm>
#include <set>
#include <vector>

#include "ir/cloner.h"
#include "ir/liveness.h"
#include "ir/logical_types.h"
#include "ir/spirv_names.h"
#include "passes/lower_exits.h"

namespace satura {
namespace {

// For each param, the first of those that share its register.
Table<Value, Value> coalesce(const Body& body, const Liveness& live) {
  Table<Value, Value> leader(body.size());
  Table<Value, std::set<Value>> markers(body.size());
  for (const Value marker : body.values()) {
    if (!is_marker(body[marker].op)) continue;
    for (const Value param : body.params(marker)) {
      leader[param] = param;
      // The registers of cases are all written before the switch, so they share with none.
      if (body[marker].op != Op::case_) markers[param] = {marker};
    }
  }
  const auto find = [&](Value param) {
    while (leader[param] != param) param = leader[param] = leader[leader[param]];
    return param;
  };
  for (const Value edge : body.values()) {
    const HandleRange<Value> params = edge_params(body, edge);
    for (size_t i = 0; i < params.size(); ++i) {
      if (live[params[i]] == 0 || !leader[body[edge].arg(i)]) continue;
      Value small = find(params[i]);
      Value large = find(body[edge].arg(i));
      if (markers[small].size() > markers[large].size()) std::swap(small, large);
      const bool can_share =
          !markers[small].empty() && body[small].flags == body[large].flags &&
          std::ranges::none_of(markers[small], [&](Value marker) { return markers[large].contains(marker); });
      if (!can_share) continue;
      markers[large].merge(markers[small]);
      leader[small] = large;
    }
  }
  for (const Value value : body.values()) {
    if (leader[value]) leader[value] = find(value);
  }
  return leader;
}

class Lowering {
 public:
  Lowering(Module& module, const Body& old, Unused unused)
      : module_(module),
        logical_types_(module.types),
        old_(old),
        live_(find_needed(module, old, unused)),
        leader_(coalesce(old, live_)),
        registers_(old.size()),
        holds_(old.size()),
        body_(2 * size_t{old.size()}),
        cloner_(old, body_) {}

  Body run() {
    for (const Value param : old_.parameters()) cloner_.copy(param);
    for (const Value value : old_.values()) {
      if (leader_[value] && live_[value] != 0 && !registers_[leader_[value]])
        registers_[leader_[value]] = add_register(old_[value]);
    }
    for (const Value value : HandleRange(old_.parameters().past(), old_.values().past())) step(value);
    return std::move(body_);
  }

 private:
  // OpCopyLogical, and the rule that needs it, came with SPIR-V 1.4.
  Type held_as(Type type) { return module_.version >= 0x10400 ? logical_types_(type) : type; }

  Value convert(Value value, Type type) {
    const Type given = body_[value].type;
    if (given == type) return value;
    const Form form = module_.forms.intern(
        {.inst = {spv::OpCopyLogical, {Operand::value(given)}}, .result = type, .effects = {}});
    return body_.add({.op = Op::carried, .type = type, .imm = form.index}, {value});
  }

  Value add_register(const Inst& param) {
    const Type type = module_.types.with_sign(held_as(param.type), param.flags.has(flag::kSigned));
    const Inst variable{Op::variable, flag::kOrdered | (param.flags & flag::kRelaxed),
                        module_.types.pointer(spv::StorageClassFunction, type)};
    return body_.add(variable);
  }

  void step(Value value) {
    const Op op = old_[value].op;
    if (op == Op::param) return read(value);
    // The registers stand for an edge's arguments.
    cloner_.copy(value, [&](Value user) {
      if (!has(old_[user].op, kEdge)) return cloner_.args(old_[user]);
      write(user);
      return Values();
    });
    if (is_marker(op)) follow(value);
  }

  void read(Value param) {
    const Inst& inst = old_[param];
    if (live_[param] == 0) return cloner_.bind(param, body_.add({.op = Op::undef, .type = inst.type}));
    const Inst load{Op::load, inst.flags | flag::kGuarded, held_as(inst.type), Form().index, inst.origin};
    cloner_.bind(param, convert(body_.add(load, {registers_[leader_[param]]}), inst.type));
    hold(leader_[param], param);
  }

  void write(Value edge) {
    const HandleRange<Value> params = edge_params(old_, edge);
    for (size_t i = 0; i < params.size(); ++i) {
      const Value arg = old_[edge].arg(i);
      if (live_[params[i]] == 0 || holds_[leader_[params[i]]] == arg || old_[arg].op == Op::undef) continue;
      const Value held = convert(cloner_(arg), held_as(old_[arg].type));
      body_.add({.op = Op::store, .imm = Form().index, .origin = old_[edge].origin},
                {registers_[leader_[params[i]]], held});
    }
  }

  void hold(Value leader, Value param) { log_.emplace_back(leader, std::exchange(holds_[leader], param)); }

  // Keeps `holds_` true of the region that the marker opens.
  void follow(Value marker) {
    const Op op = old_[marker].op;
    if (has(op, kOpens)) {
      marks_.push_back(log_.size());
      for (const Value inner : HandleRange(marker, op == Op::loop ? old_[marker].link() : marker)) {
        if (leader_[inner] && holds_[leader_[inner]]) hold(leader_[inner], {});
      }
      return;
    }
    for (size_t i = log_.size(); i-- > marks_.back();)
      holds_[log_[i].first] = op == Op::else_ ? log_[i].second : Value();
    if (op == Op::end) marks_.pop_back();
  }

  Module& module_;
  LogicalTypes logical_types_;
  const Body& old_;
  Liveness live_;
  Table<Value, Value> leader_;
  Table<Value, Value> registers_, holds_;  // By leader: its variable, and the param that it is known to hold.
  std::vector<std::pair<Value, Value>> log_;  // Leaders, with what they held before.
  std::vector<size_t> marks_;
  Body body_;
  Cloner cloner_;
};

bool has_phis(const Body& body) {
  for (const Value value : HandleRange(body.parameters().past(), body.values().past())) {
    if (body[value].op == Op::param) return true;
  }
  return false;
}

}  // namespace

bool leave_ssa(Module& module, Function& function, Unused unused) {
  // Stores on an edge can change how a loop is written, and with it which exits are legal.
  for (bool has_changed = false;; has_changed = true) {
    const bool has_lowered = lower_exits(module, function.body);
    if (has_phis(function.body)) {
      function.body = Lowering(module, function.body, unused).run();
    } else if (!has_lowered) {
      return has_changed;
    }
  }
}

}  // namespace satura
