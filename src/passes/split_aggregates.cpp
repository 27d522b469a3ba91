#include "passes/split_aggregates.h"

#include <algorithm>
#include <bit>
#include <vector>

#include "ir/cloner.h"
#include "ir/liveness.h"
#include "support/disjoint_sets.h"

namespace satura {
namespace {

constexpr uint32_t kMostMembers = 16;

bool can_split(const Module& module, const Inst& inst) {
  const TypeInfo& type = module.types[inst.type];
  if (!type.is_aggregate() || type.count == 0 || type.count > kMostMembers) return false;
  for (uint32_t i = 0; i < type.count; ++i) {
    if (!module.allows_arithmetic(type.member(i))) return false;
  }
  return true;
}

// The params and inserts that pass one aggregate along.
struct Web {
  bool pays(uint32_t member_count) const {
    const auto read = static_cast<uint32_t>(whole_uses > 0 ? member_count : std::popcount(members_read));
    return (params + whole_sources) * read + whole_uses < params + saved;
  }

  uint32_t params = 0, whole_sources = 0, whole_uses = 0;
  uint32_t saved = 0;  // The constructs, inserts and extracts that would go.
  uint32_t members_read = 0;
};

Table<Value, uint8_t> choose(const Module& module, const Body& body) {
  const Liveness live = find_live(module, body);
  const auto is_link = [&](Value value) {
    const Inst& inst = body[value];
    return live[value] != 0 &&
           (inst.op == Op::insert || (inst.op == Op::param && value >= body.parameters().past())) &&
           can_split(module, inst);
  };
  // Calls `visit(argument, receiver)`, where the receiver is a param, or else the user.
  const auto for_each_use = [&](auto visit) {
    for (const Value user : body.values()) {
      for_each_operand(body, user, [&](Value arg, Value receiver) {
        if (live[receiver] != 0) visit(arg, receiver);
      });
    }
  };
  const auto takes_over = [&](Value arg, Value receiver) {
    return is_link(receiver) && body[arg].type == body[receiver].type;
  };

  DisjointSets sets(body.size());
  for_each_use([&](Value arg, Value receiver) {
    if (is_link(arg) && takes_over(arg, receiver)) sets.unite(arg.index, receiver.index);
  });
  std::vector<Web> webs(body.size());
  const auto web_of = [&](Value value) -> Web& { return webs[sets.find(value.index)]; };
  for_each_use([&](Value arg, Value receiver) {
    const Op op = body[arg].op;
    if (takes_over(arg, receiver)) {
      if (op == Op::construct || op == Op::insert) ++web_of(receiver).saved;
      if (!is_link(arg) && op != Op::construct && op != Op::constant && op != Op::undef)
        ++web_of(receiver).whole_sources;
    } else if (is_link(arg) && body[receiver].op == Op::extract) {
      web_of(arg).members_read |= 1U << body[receiver].imm;
      ++web_of(arg).saved;
    } else if (is_link(arg)) {
      ++web_of(arg).whole_uses;
    }
  });

  Values params;
  for (const Value value : body.values()) {
    if (body[value].op == Op::param && is_link(value)) ++web_of(params.emplace_back(value)).params;
  }
  Table<Value, uint8_t> is_split;
  for (const Value param : params) {
    if (web_of(param).pays(module.types[body[param].type].count)) is_split.grow_to(param) = 1;
  }
  return is_split;
}

class Splitter {
 public:
  Splitter(const Module& module, const Body& old, Table<Value, uint8_t> is_split)
      : module_(module), old_(old), is_split_(std::move(is_split)), body_(old.size()), cloner_(old, body_) {
    is_split_.grow_to(old.values().past());
  }

  Body run() {
    for (const Value param : old_.parameters()) cloner_.copy(param);
    for (const Value value : old_.values()) {
      const Inst& inst = old_[value];
      if (inst.op == Op::param) continue;
      cloner_.copy(value, [&](Value user) { return args(user); });
      if (is_marker(inst.op)) add_params(value);
    }
    return std::move(body_);
  }

 private:
  Inst member(Op op, Value whole, uint32_t index) const {
    const TypeInfo& declared = module_.types[module_.types[old_[whole].type].member(index)];
    const Flags flags = (old_[whole].flags & flag::kRelaxed) | (declared.is_signed ? flag::kSigned : Flags());
    return {op, flags, declared.signless, op == Op::extract ? index : 0};
  }
  uint32_t member_count(Value param) const { return module_.types[old_[param].type].count; }

  Values args(Value user) {
    const HandleRange<Value> params = edge_params(old_, user);
    if (params.empty()) return cloner_.args(old_[user]);
    Values args;
    for (size_t i = 0; i < params.size(); ++i) {
      const Value whole = cloner_(old_[user].arg(i));
      if (is_split_[params[i]] == 0) args.push_back(whole);
      for (uint32_t j = 0; is_split_[params[i]] != 0 && j < member_count(params[i]); ++j) {
        args.push_back(body_.add(member(Op::extract, params[i], j), {whole}));
      }
    }
    return args;
  }

  void add_params(Value marker) {
    std::vector<std::pair<Value, Values>> split;
    for (const Value param : old_.params(marker)) {
      if (is_split_[param] == 0) {
        cloner_.copy(param);
        continue;
      }
      Values& members = split.emplace_back(param, Values()).second;
      for (uint32_t i = 0; i < member_count(param); ++i)
        members.push_back(body_.add(member(Op::param, param, i)));
    }
    for (const auto& [param, members] : split) {
      cloner_.bind(
          param,
          body_.add({Op::construct, old_[param].flags, old_[param].type, 0, old_[param].origin}, members));
    }
  }

  const Module& module_;
  const Body& old_;
  Table<Value, uint8_t> is_split_;
  Body body_;
  Cloner cloner_;
};

}  // namespace

bool split_aggregate_params(Module& module, Function& function) {
  const Body& body = function.body;
  bool has_candidate = false;
  for (const Value marker : body.landmarks()) {
    for (const Value param : body.params(marker))
      has_candidate = has_candidate || can_split(module, body[param]);
  }
  if (!has_candidate) return false;
  Table<Value, uint8_t> is_split = choose(module, body);
  if (is_split.size() == 0) return false;
  function.body = Splitter(module, body, std::move(is_split)).run();
  return true;
}

}  // namespace satura
