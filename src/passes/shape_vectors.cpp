#include "passes/shape_vectors.h"

#include <algorithm>
#include <array>
#include <bit>
#include <map>
#include <vector>

#include "analysis/neighbours.h"
#include "ir/cloner.h"
#include "ir/consumers.h"
#include "ir/liveness.h"
#include "ir/regions.h"
#include "ir/scalar.h"
#include "rules/licence.h"
#include "support/bits.h"
#include "support/intern_table.h"

namespace satura {
namespace {

constexpr uint32_t kWidest = 4;
constexpr size_t kMostNodes = 24;

// Lanes of values, none of which is a swizzle.
struct Gather {
  bool operator==(const Gather&) const = default;
  std::span<const ValueLane> lanes() const { return std::span(sources).first(count); }
  bool is_splat() const { return std::ranges::count(lanes(), sources[0]) == std::ssize(lanes()); }
  uint64_t hash() const {
    uint64_t hash = 0;
    for (const ValueLane& source : lanes())
      hash = hash_mix(hash, uint64_t{source.value.index} << 8 | (source.index + 1));
    return hash;
  }

  std::array<ValueLane, kWidest> sources;
  uint32_t count = 0;
};

// Some lanes that are wanted. Those of `mask` come from one op, which can be applied to gathered operands.
struct Node {
  Gather gather;
  Value existing;  // A value that holds just these lanes.
  uint32_t mask = 0;
  std::array<uint8_t, kMaxArity> operands{};
  bool is_pushed = false;
  bool is_factor = true;  // Only multiplications use it, and they can take a scalar for a splat.
};

using Plan = std::vector<Node>;  // The root first.

Gather gather_of(const Inst& swizzle) {
  Gather gather{.count = swizzle.arg_count};
  for (uint32_t i = 0; i < gather.count; ++i) gather.sources[i] = {swizzle.arg(i), swizzle.lanes()[i]};
  return gather;
}

const Inst& producer(const Body& body, const Node& node) {
  return body[node.gather.sources[std::countr_zero(node.mask)].value];
}

class Planner {
 public:
  Planner(const Module& module, const Body& body)
      : module_(module),
        body_(body),
        regions_(body),
        uses_(body.size()),
        is_factor_(body.size(), 1),
        is_read_by_neighbours_(find_read_by_neighbours(module, body)) {
    const Liveness live = find_live(module, body);
    for (const Value value : body.values()) {
      if (live[value] == 0) continue;
      const bool multiplies = body[value].op == Op::fmul;
      for (const Value arg : body[value].args()) {
        ++uses_[arg];
        if (!multiplies) is_factor_[arg] = 0;
      }
      if (is_narrow_swizzle(value)) swizzles_.push_back(value);
    }
  }

  std::map<Value, Plan> run() {
    std::map<Value, Plan> plans;
    for (size_t i = swizzles_.size(); i-- > 0;) {
      root_ = swizzles_[i];
      if (uses_[root_] == 0 || !owns_a_producer()) continue;
      if (plan_.empty()) index_swizzles();
      explore();
      if (plan_[0].is_pushed && choose()) plans[root_] = plan_;
    }
    return plans;
  }

 private:
  uint32_t lanes_of(Value value) const { return module_.types[body_[value].type].lanes; }
  bool is_narrow_swizzle(Value value) const {
    return body_[value].op == Op::swizzle && body_[value].arg_count <= kWidest;
  }

  void index_swizzles() {
    by_gather_ = InternTable<Value>(swizzles_.size());
    for (const Value swizzle : swizzles_) by_gather_.insert(gather_of(body_[swizzle]).hash(), swizzle);
  }

  bool can_move(Value value) const {
    const Inst& inst = body_[value];
    // It is computed again where the root stands.
    const bool may_go = is_read_by_neighbours_[root_] != 0 ? regions_.region(value) == regions_.region(root_)
                                                           : regions_.loop(value) == regions_.loop(root_);
    return has(inst.op, kLanewise) && !inst.is_pinned() && may_go &&
           may_use(module_, feature::of_op(inst.op, kWidest)) &&
           std::ranges::all_of(inst.args(),
                               [&](Value arg) {
                                 return lanes_of(arg) == lanes_of(value) &&
                                        module_.allows_arithmetic(body_[arg].type);
                               }) &&
           module_.allows_arithmetic(inst.type);
  }

  bool owns_a_producer() const {
    const std::span<const Value> args = body_[root_].args();
    return std::ranges::any_of(
        args, [&](Value arg) { return std::ranges::count(args, arg) == uses_[arg] && can_move(arg); });
  }

  bool are_alike(const Inst& a, const Inst& b) const {
    const auto scalar = [&](Value value) { return module_.types[body_[value].type].scalar; };
    return a.op == b.op && a.flags == b.flags && std::ranges::equal(a.args(), b.args(), {}, scalar, scalar);
  }

  // The largest set of lanes that one op computes.
  uint32_t alike_lanes(const Gather& gather) const {
    uint32_t best = 0;
    for (const ValueLane& first : gather.lanes()) {
      if (!can_move(first.value)) continue;
      uint32_t mask = 0;
      for (uint32_t i = 0; i < gather.count; ++i) {
        const Value other = gather.sources[i].value;
        if (other == first.value || (are_alike(body_[first.value], body_[other]) && can_move(other)))
          mask |= 1U << i;
      }
      if (std::popcount(mask) > std::popcount(best)) best = mask;
    }
    return best;
  }

  Value find_existing(const Gather& gather) const {
    const Value first = gather.sources[0].value;
    bool is_whole = lanes_of(first) == gather.count;
    for (uint32_t i = 0; i < gather.count; ++i)
      is_whole = is_whole && gather.sources[i] == ValueLane{first, i};
    if (is_whole) return first;
    return by_gather_.find(gather.hash(), [&](Value known) {
      return known < root_ && uses_[known] != 0 && gather_of(body_[known]) == gather;
    });
  }

  uint8_t add_operand(const Node& user, size_t position) {
    Gather gather;
    for (uint32_t i = 0; i < user.gather.count; ++i) {
      if ((user.mask >> i & 1) == 0) continue;
      const auto [source, lane] = user.gather.sources[i];
      const Value arg = body_[source].arg(position);
      gather.sources[gather.count++] = body_[arg].op == Op::swizzle
                                           ? ValueLane{body_[arg].arg(lane), body_[arg].lanes()[lane]}
                                           : ValueLane{arg, lane};
    }
    auto known = std::ranges::find(plan_, gather, &Node::gather);
    if (known == plan_.end()) known = plan_.insert(known, {gather, find_existing(gather)});
    known->is_factor = known->is_factor && producer(body_, user).op == Op::fmul;
    return static_cast<uint8_t>(known - plan_.begin());
  }

  void explore() {
    plan_ = {{.gather = gather_of(body_[root_]), .is_factor = is_factor_[root_] != 0}};
    for (size_t i = 0; i < plan_.size() && plan_.size() < kMostNodes; ++i) {
      Node node = plan_[i];
      // A splat would turn one operation into several, and a whole value would only be copied.
      if ((node.gather.count > 1 && node.gather.is_splat()) || node.existing == node.gather.sources[0].value)
        continue;
      node.mask = alike_lanes(node.gather);
      if (node.mask == 0) continue;
      for (size_t j = 0; j < producer(body_, node).arg_count; ++j) node.operands[j] = add_operand(node, j);
      node.is_pushed = true;
      node.is_factor = plan_[i].is_factor;
      plan_[i] = node;
    }
  }

  // What the writer needs. The lanes of `fresh` are one new value.
  int cost(const Gather& gather, bool is_factor, uint32_t fresh = 0) const {
    if (fresh == 0 && is_factor && gather.is_splat())
      return lanes_of(gather.sources[0].value) > 1 && !is_known(gather.sources[0].value) ? 1 : 0;
    int vectors = std::popcount(fresh) > 1 ? 1 : 0;
    int scalars = std::popcount(fresh) == 1 ? 1 : 0;
    int constants = 0;
    int extracts = 0;
    bool is_in_place = vectors == 0;
    for (uint32_t i = 0; i < gather.count; ++i) {
      const auto [source, lane] = gather.sources[i];
      if ((fresh >> i & 1) != 0 || body_[source].op == Op::undef) continue;
      const auto uses = static_cast<uint32_t>(std::ranges::count(gather.lanes(), source, &ValueLane::value));
      if (is_known(source)) {
        ++constants;
      } else if (lanes_of(source) == 1) {
        ++scalars;
      } else {
        vectors += std::ranges::find(gather.lanes(), source, &ValueLane::value) == gather.lanes().begin() + i
                       ? 1
                       : 0;
        const bool is_in_order = lane <= i && gather.sources[i - lane] == ValueLane{source, 0};
        extracts += uses == lanes_of(source) && is_in_order ? 0 : 1;
        is_in_place = is_in_place && lane == i && lanes_of(source) == gather.count;
      }
    }
    if (vectors == 0) return scalars > 0 && gather.count > 1 ? 1 : 0;
    if (gather.count == 1) return 1;
    if (vectors == 1 && is_in_place && constants == 0) return std::min(scalars, 2);
    const int shuffles = std::max(vectors + (constants > 0 && scalars == 0 ? 1 : 0) - 1, 1);
    return std::min(1 + extracts, shuffles + std::min(scalars + (scalars > 0 ? constants : 0), 2));
  }

  bool is_known(Value value) const { return body_[value].op == Op::constant || body_[value].op == Op::undef; }

  void count_use(Value value, int change) {
    uses_[value] += change;
    log_.emplace_back(value, change);
  }

  // Counts the uses that the plan would have in place of the root's. Returns the instructions that it saves.
  int apply() {
    int saved = 0;
    uint32_t seen = 1;
    for (SmallVector<uint8_t, kMostNodes> work = {0}; !work.empty();) {
      const Node& node = plan_[work.back()];
      work.pop_back();
      if (!node.is_pushed && node.existing) {
        count_use(node.existing, 1);
        continue;
      }
      const uint32_t fresh = node.is_pushed ? node.mask : 0;
      for (uint32_t i = 0; i < node.gather.count; ++i) {
        if ((fresh >> i & 1) == 0) count_use(node.gather.sources[i].value, 1);
      }
      if (fresh + 1 != 1U << node.gather.count) saved -= cost(node.gather, node.is_factor, fresh);
      if (!node.is_pushed) continue;
      --saved;
      for (const uint8_t operand : std::span(node.operands).first(producer(body_, node).arg_count)) {
        if ((seen >> operand & 1) == 0) work.push_back(operand);
        seen |= 1U << operand;
      }
    }

    for (Values dead = {root_}; !dead.empty();) {
      const Value value = dead.back();
      dead.pop_back();
      saved += is_narrow_swizzle(value) ? cost(gather_of(body_[value]), is_factor_[value] != 0) : 1;
      for (const Value arg : body_[value].args()) {
        count_use(arg, -1);
        if (uses_[arg] == 0 && !body_[arg].is_pinned() && !is_leaf(body_[arg].op) &&
            log_.size() < 16 * kMostNodes)
          dead.push_back(arg);
      }
    }
    return saved;
  }

  int measure() {
    log_.clear();
    const int saved = apply();
    for (const auto& [value, change] : log_) uses_[value] -= change;
    return saved;
  }

  // Stops the swizzle wherever going further saves nothing.
  bool choose() {
    int best = measure();
    for (size_t i = plan_.size(); i-- > 1;) {
      if (!std::exchange(plan_[i].is_pushed, false)) continue;
      const int saved = measure();
      plan_[i].is_pushed = saved < best;
      best = std::max(best, saved);
    }
    if (best > 0) apply();
    return best > 0;
  }

  const Module& module_;
  const Body& body_;
  RegionTree regions_;
  Table<Value, int> uses_;
  Table<Value, uint8_t> is_factor_;
  Table<Value, uint8_t> is_read_by_neighbours_;
  std::vector<Value> swizzles_;  // The live and narrow ones.
  InternTable<Value> by_gather_{0};
  std::vector<std::pair<Value, int>> log_;
  Value root_;
  Plan plan_;
};

class Rebuilder {
 public:
  Rebuilder(Module& module, const Body& old)
      : module_(module), old_(old), body_(old.size()), cloner_(old, body_) {}

  Body run(const std::map<Value, Plan>& plans) {
    auto next = plans.begin();
    for (const Value value : old_.values()) {
      if (next == plans.end() || next->first != value) {
        cloner_.copy(value);
        continue;
      }
      Value result = add(next++->second, 0, old_[value].origin);
      if (old_[value].flags.has(flag::kNonUniform))
        result = body_.add({Op::copy, flag::kNonUniform, old_[value].type}, {result});
      cloner_.bind(value, result);
      made_.fill({});
    }
    return std::move(body_);
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): bounded by kMostNodes.
  Value add(const Plan& plan, size_t index, Origin origin) {
    const Node& node = plan[index];
    if (made_[index]) return made_[index];
    if (!node.is_pushed && node.existing) return cloner_(node.existing);
    const uint32_t fresh = node.is_pushed ? node.mask : 0;
    Value computed;
    if (node.is_pushed) {
      Inst inst = producer(old_, node);
      Values args;
      for (size_t i = 0; i < inst.arg_count; ++i) args.push_back(add(plan, node.operands[i], origin));
      inst.type = module_.types.with_lanes(inst.type, std::popcount(fresh));
      computed = body_.add(inst, args);
    }

    Values sources;
    LaneMap lanes;
    Flags flags = flag::kRelaxed;
    for (uint32_t i = 0; i < node.gather.count; ++i) {
      const auto [source, lane] = node.gather.sources[i];
      const bool is_fresh = (fresh >> i & 1) != 0;
      sources.push_back(is_fresh ? computed : cloner_(source));
      lanes.set(i, is_fresh ? std::popcount(fresh & ((1U << i) - 1)) : lane);
      if (!survives_relaxing(source, lane)) flags = {};
    }
    const Type type = module_.types.with_lanes(body_[sources[0]].type, node.gather.count);
    if (module_.types[type].sort != Sort::floating) flags = {};
    return made_[index] = body_.add({Op::swizzle, flags, type, lanes.bits(), origin}, sources);
  }

  // A constant is an operand at full precision like any other, unless 16 bits hold it.
  bool survives_relaxing(Value source, uint32_t lane) const {
    const Inst& inst = old_[source];
    if (inst.op != Op::constant) return inst.op == Op::undef || inst.flags.has(flag::kRelaxed);
    const TypeInfo& type = module_.types[inst.type];
    if (type.sort != Sort::floating) return false;
    const double number = decode_float(module_.globals[inst.global()].lanes[lane], type.bits);
    const uint64_t half = encode_float(number, 16);
    return decode_float(half, 16) == number && (number == 0 || Licence::is_in_range(half, 16, {}));
  }

  Module& module_;
  const Body& old_;
  Body body_;
  Cloner cloner_;
  std::array<Value, kMostNodes + kMaxArity> made_;
};

}  // namespace

bool shape_vectors(Module& module, Function& function) {
  if (!function.body.may_hold(Op::swizzle)) return false;
  const std::map<Value, Plan> plans = Planner(module, function.body).run();
  if (plans.empty()) return false;
  function.body = Rebuilder(module, function.body).run(plans);
  return true;
}

}  // namespace satura
