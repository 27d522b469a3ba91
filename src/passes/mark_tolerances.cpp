#include "passes/mark_tolerances.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "analysis/float_needs.h"
#include "analysis/outputs.h"
#include "analysis/pointers.h"
#include "ir/liveness.h"
#include "ir/sources.h"
#include "ir/spirv_names.h"

namespace satura {
namespace {

// For each need above a colour's and each kind of test, the lanes of a value that have it. An array, a struct
// or memory has all or none.
class Demand {
 public:
  Demand() = default;
  static Demand of(Need need, uint16_t lanes = kAllLanes) {
    return first(0, static_cast<size_t>(need), lanes);
  }
  static Demand of(Test test, uint16_t lanes = kAllLanes) {
    return first(kNeeds, static_cast<size_t>(test), lanes);
  }

  // What an operand gets, if this is the result's. Bits and tests pass through to it.
  Demand of_operand(const OperandNeed& need) const {
    Demand found = *this;
    const uint16_t if_sign = lanes(Need::sign), if_relative = lanes(Need::relative);
    for (const Need level : {Need::sign, Need::relative, Need::bits}) {
      found.lanes_[static_cast<size_t>(level) - 1] =
          need.if_absolute >= level ? kAllLanes
                                    : (need.if_sign >= level ? if_sign : 0) |
                                          (need.if_relative >= level ? if_relative : 0) | lanes(Need::bits);
    }
    return need.test == Test::none ? found : found | of(need.test);
  }

  Need need() const { return static_cast<Need>(count(0, kNeeds)); }
  Test test() const { return static_cast<Test>(count(kNeeds, kTests)); }

  template <class Move>
  Demand map(Move move) const {
    Demand moved;
    std::ranges::transform(lanes_, moved.lanes_.begin(), move);
    return moved;
  }
  Demand whole() const {
    return map([](uint16_t lanes) { return lanes != 0 ? kAllLanes : uint16_t{0}; });
  }
  Demand operator|(Demand other) const {
    for (size_t i = 0; i < lanes_.size(); ++i) other.lanes_[i] |= lanes_[i];
    return other;
  }
  bool operator==(const Demand&) const = default;

 private:
  static constexpr size_t kNeeds = static_cast<size_t>(Need::bits), kTests = static_cast<size_t>(Test::kind);

  // Those with at least this need.
  uint16_t lanes(Need need) const { return lanes_[static_cast<size_t>(need) - 1]; }

  static Demand first(size_t start, size_t count, uint16_t lanes) {
    Demand demand;
    std::fill_n(demand.lanes_.begin() + start, count, lanes);
    return demand;
  }
  size_t count(size_t start, size_t size) const {
    return size - std::ranges::count(std::span(lanes_).subspan(start, size), 0);
  }

  std::array<uint16_t, kNeeds + kTests> lanes_{};
};

struct Site {
  auto operator<=>(const Site&) const = default;

  FunctionId function;
  Value value;
};

// Where values meet that have no operand in common: a variable, or a function's result. All that is stored
// in a variable gets what any load from it needs.
struct Junction {
  Demand demand;
  std::vector<Site> sources;
};

struct FunctionState {
  FunctionState(const Module& module, const Body& code)
      : body(code),
        live(find_live(module, code)),
        sources(code),
        needs(module, code),
        demands(code.size()),
        is_waiting(code.size()) {}

  const Body& body;
  Liveness live;
  Sources sources;
  FloatNeeds needs;
  Table<Value, Demand> demands;
  Table<Value, uint8_t> is_waiting;
  Junction result;
  std::vector<Junction> parameters;
};

class Propagation {
 public:
  explicit Propagation(Module& module) : module_(module), is_called_(module.functions.size()) {
    for (const FunctionId id : module.functions.keys()) {
      const bool has_body = module.functions[id].has_body();
      functions_.add(has_body ? std::make_unique<FunctionState>(module, module.functions[id].body) : nullptr);
      if (has_body) functions_[id]->parameters.resize(module.functions[id].parameters.size());
    }
  }

  void run() {
    for_each_live([&](Site site) { find_escapes(site); });
    for_each_live([&](Site site) { connect(site); });
    for (const FunctionId id : module_.functions.keys()) {
      if (functions_[id] && is_seen_outside(id)) raise(functions_[id]->result, Demand::of(Need::relative));
    }
    // Users stand after their operands, so nearly all is known when its turn comes.
    while (!work_.empty()) {
      const Site site = work_.back();
      work_.pop_back();
      is_waiting(site) = 0;
      pass_on(site);
    }
    for_each_live([&](Site site) { mark(site); });
  }

 private:
  const Inst& inst_at(Site site) const { return functions_[site.function]->body[site.value]; }
  const TypeInfo& type_of(Site site) const { return module_.types[inst_at(site).type]; }
  uint8_t& is_waiting(Site site) { return functions_[site.function]->is_waiting[site.value]; }

  bool may_hold_floats(Site site) const {
    if (!inst_at(site).type) return false;
    const TypeInfo& type = type_of(site);
    return type.sort == Sort::floating || (type.sort == Sort::none && type.kind != TypeKind::pointer);
  }

  template <class Visit>
  void for_each_live(Visit visit) {
    for (const FunctionId id : module_.functions.keys()) {
      if (!functions_[id]) continue;
      for (const Value value : functions_[id]->body.values()) {
        if (functions_[id]->live[value] != 0 && !is_leaf(functions_[id]->body[value].op)) visit({id, value});
      }
    }
  }

  bool is_seen_outside(FunctionId id) const {
    return is_called_[id] == 0 || module_.entry_points.empty() ||
           has_decoration(module_.functions[id].annotations, spv::DecorationLinkageAttributes);
  }

  // The variable behind a pointer. A global has no function, and what cannot be followed has no value either.
  Site variable_behind(Site pointer) const {
    const Body& body = functions_[pointer.function]->body;
    const Value root = root_of(body, pointer.value);
    if (body[root].op == Op::global) return {{}, Value(body[root].global().index)};
    return body[root].op == Op::variable ? Site{pointer.function, root} : Site();
  }

  Junction& memory_behind(Site pointer) {
    const Site variable = variable_behind(pointer);
    return memory_[escaped_.contains(variable) ? Site() : variable];
  }

  void find_escapes(Site site) {
    const Inst& inst = inst_at(site);
    if (is_arithmetic(inst.op) || inst.op == Op::swizzle) return;
    for (size_t i = 0; i < inst.arg_count; ++i) {
      const Site arg{site.function, inst.arg(i)};
      if (type_of(arg).kind != TypeKind::pointer || !escapes_through(module_, inst, i)) continue;
      const Body& body = functions_[site.function]->body;
      const Sort pointee = module_.types[type_of(arg).element].sort;
      if (is_read_only(module_, body, arg.value) || pointee == Sort::integer || pointee == Sort::boolean)
        continue;
      escaped_.emplace(variable_behind(arg));
      // An instruction that is not understood may read it.
      memory_[{}].demand = memory_[{}].demand | demand_outside(arg) |
                           Demand::of(inst.op == Op::call ? Need::absolute : Need::relative);
    }
  }

  // What is needed of a store by those who read it after the shader.
  Demand demand_outside(Site pointer) const {
    switch (use_outside(module_, functions_[pointer.function]->body, pointer.value)) {
      case OutsideUse::none:
      case OutsideUse::colour: return {};
      case OutsideUse::geometry: return Demand::of(Need::bits) | Demand::of(Test::kind);
      default: return Demand::of(Need::relative);
    }
  }

  void connect(Site site) {
    const Inst& inst = inst_at(site);
    const auto feed = [&](Junction& junction, Value source) {
      if (!may_hold_floats({site.function, source})) return;
      junction.sources.push_back({site.function, source});
      raise(junction.sources.back(), junction.demand);
    };
    switch (inst.op) {
      case Op::store:
        feed(memory_behind({site.function, inst.arg(0)}), inst.arg(1));
        if (may_hold_floats({site.function, inst.arg(1)}))
          raise({site.function, inst.arg(1)}, demand_outside({site.function, inst.arg(0)}));
        return;
      case Op::variable:
        for (const Value initializer : inst.args()) feed(memory_behind(site), initializer);
        return;
      case Op::return_:
        for (const Value result : inst.args()) feed(functions_[site.function]->result, result);
        return;
      case Op::call:
        is_called_[inst.callee()] = 1;
        for (size_t i = 0; i < inst.arg_count; ++i) {
          if (functions_[inst.callee()]) {
            feed(functions_[inst.callee()]->parameters[i], inst.arg(i));
          } else {
            raise({site.function, inst.arg(i)}, Demand::of(Need::relative));
          }
        }
        return;
      case Op::halt:
      case Op::carried:
        if (!is_debug(module_, inst)) enqueue(site);
        return;
      default:
        if (is_arithmetic(inst.op) && (computes_with_floats(inst.op) || inst.op == Op::bitcast))
          enqueue(site);
    }
  }

  void enqueue(Site site) {
    if (std::exchange(is_waiting(site), 1) == 0) work_.push_back(site);
  }

  void raise(Site site, const Demand& demand) {
    Demand& known = functions_[site.function]->demands[site.value];
    if ((known | demand) == known || !may_hold_floats(site) || is_leaf(inst_at(site).op)) return;
    known = known | demand;
    enqueue(site);
  }

  void raise(Junction& junction, const Demand& demand) {
    if ((junction.demand | demand) == junction.demand) return;
    junction.demand = junction.demand | demand;
    for (const Site source : junction.sources) raise(source, junction.demand);
  }

  void pass_on(Site site) {
    FunctionState& function = *functions_[site.function];
    const Inst& inst = inst_at(site);
    const Demand demand = function.demands[site.value];
    const auto raise_source = [&](Value source, const Demand& wanted) {
      raise({site.function, source}, wanted);
    };
    switch (inst.op) {
      case Op::load: return raise(memory_behind({site.function, inst.arg(0)}), demand.whole());
      case Op::call:
        if (functions_[inst.callee()]) raise(functions_[inst.callee()]->result, demand);
        return;
      case Op::param:
        if (site.value.index < function.parameters.size())
          raise(function.parameters[site.value.index], demand);
        [[fallthrough]];
      case Op::copy:
        for (const Value source : function.sources[site.value]) raise_source(source, demand);
        return;
      case Op::swizzle:
        for (uint32_t i = 0; i < inst.arg_count; ++i) {
          raise_source(inst.arg(i), demand.map([&](uint16_t lanes) {
            return static_cast<uint16_t>((lanes >> i & 1) << inst.lanes()[i]);
          }));
        }
        return;
      case Op::construct:
      case Op::extract:
      case Op::insert:
        for (const Value source : inst.args()) raise_source(source, demand.whole());
        return;
      default: break;
    }
    const bool is_lanewise = has(inst.op, kLanewise);
    const Demand result = is_lanewise ? demand : demand.whole();
    std::optional<OperandNeed> need;
    for (size_t i = 0; i < inst.arg_count; ++i) {
      const Site operand{site.function, inst.arg(i)};
      if (type_of(operand).kind == TypeKind::pointer) raise(memory_behind(operand), result);
      if (!may_hold_floats(operand) || is_leaf(inst_at(operand).op)) continue;
      // A sum needs the same of all its terms.
      if (!need || !has(inst.op, kSums)) need = function.needs.of_operand(inst, i);
      raise(operand, result.of_operand(*need));
      if (need->needs_bits_below) raise_source(inst_at(operand).arg(0), Demand::of(Need::bits));
    }
  }

  void mark(Site site) {
    const Inst& inst = inst_at(site);
    if (!is_arithmetic(inst.op) || !computes_with_floats(inst.op)) return;
    FunctionState& function = *functions_[site.function];
    const Demand& demand = function.demands[site.value];
    const Flags tolerance = function.needs.tolerance(inst, demand.need(), demand.test());
    module_.functions[site.function].body.edit(site.value).flags =
        (inst.flags - flag::kTolerances) | tolerance;
  }

  Module& module_;
  Table<FunctionId, std::unique_ptr<FunctionState>> functions_;
  Table<FunctionId, uint8_t> is_called_;
  std::set<Site> escaped_;
  std::map<Site, Junction> memory_;
  std::vector<Site> work_;
};

}  // namespace

void mark_tolerances(Module& module) { Propagation(module).run(); }

}  // namespace satura
