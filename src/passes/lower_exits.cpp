#include "passes/lower_exits.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ir/constructs.h"
#include "ir/consumers.h"
#include "ir/regions.h"

namespace satura {
namespace {

class ExitLowering {
 public:
  ExitLowering(Module& module, const Body& body) : module_(module), old_(body), constructs_(module, body) {}

  bool find_obstacles() {
    for (const Value value : old_.landmarks()) {
      const Inst& inst = old_[value];
      if (!is_marker(inst.op) && inst.op != Op::exit) continue;
      if (inst.op == Op::end && obstacles_.contains(inst.link())) {
        obstacles_[inst.link()].has_own_exits = open_.innermost().has_own_exits;
      }
      follow(value);
      if (inst.op == Op::exit) route(inst.link());
    }
    return !obstacles_.empty();
  }

  Body rebuild() {
    new_ = Body(old_.size() + old_.size() / 4);
    copy_of_ = Table<Value, Value>(old_.size());
    Value ended;
    for (const Value value : old_.values()) {
      Inst inst = old_[value];
      if (ended && inst.op != Op::param) send_on(std::exchange(ended, {}));
      follow(value);
      Values args;
      for (const Value arg : inst.args()) args.push_back(copy_of_[arg]);
      if (inst.op == Op::exit) {
        add_exit(inst.link(), args, inst.origin);
      } else if (inst.op == Op::unreachable && last_way_.target) {
        add_exit(std::exchange(last_way_.target, {}), last_way_.args, inst.origin);
      } else {
        if (inst.op == Op::end && obstacles_.contains(inst.link())) ended = inst.link();
        if (is_edge_terminator(inst.op)) inst.imm = copy_of_[inst.link()].index;
        copy_of_[value] = new_.add(inst, args);
      }
    }
    return std::move(new_);
  }

 private:
  using Values = SmallVector<Value>;

  // The depths of the innermost constructs, itself included, that an exit cannot cross.
  struct Crossing {
    // By its target: the end of a loop, a continue target, or any other.
    size_t for_break = 0, for_continue = 0, for_other = 0;
    bool has_own_exits = false;
  };

  struct Obstacle {
    // When nothing else ends here, the last target needs no flag.
    bool has_flag(Value target) const { return has_own_exits || target != targets.back(); }

    std::vector<Value> targets;  // Of the exits that go through it.
    bool has_own_exits = false;
  };

  struct Way {
    Value target, flag;
    Values args;
  };

  void follow(Value value) {
    const Op op = old_[value].op;
    if (op == Op::end) open_.close();
    if (!has(op, kOpens)) return;
    const Crossing& outer = open_.innermost();
    Crossing added{
        .for_break = outer.for_break, .for_continue = outer.for_continue, .for_other = outer.for_other};
    if (op == Op::loop || op == Op::switch_ || constructs_.writing(value) == Writing::breakable) {
      const size_t depth = open_.depth() + 1;
      const Feature continuing =
          op == Op::switch_ ? feature::kContinueFromSwitch : feature::kContinueFromLoneDefault;
      added.for_other = depth;
      if (op == Op::loop || !may_use(module_, feature::kLoopExitFromSwitch)) added.for_break = depth;
      if (op == Op::loop || !may_use(module_, continuing)) added.for_continue = depth;
    }
    open_.open(value, added);
  }

  // The depth of the construct that an exit at `depth` must leave first, or 0 if it can go straight.
  size_t obstacle_depth(size_t depth, Value target) const {
    const size_t innermost = old_[target].op == Op::loop                         ? open_[depth].for_break
                             : constructs_.writing(target) == Writing::continued ? open_[depth].for_continue
                                                                                 : open_[depth].for_other;
    return innermost != 0 && open_[innermost].opener > target ? innermost : 0;
  }

  void route(Value target) {
    open_.find(target).has_own_exits = true;
    for (size_t depth = obstacle_depth(open_.depth(), target); depth != 0;
         depth = obstacle_depth(depth - 1, target)) {
      std::vector<Value>& targets = obstacles_[open_[depth].opener].targets;
      if (std::ranges::find(targets, target) != targets.end()) return;
      targets.push_back(target);
    }
  }

  HandleRange<Value> results(Value opener) const { return old_.params(old_.end_of(opener)); }

  void add_args(Value opener, Value target, const Values& given, Values& args) {
    if (opener == target) {
      args.insert(args.end(), given.begin(), given.end());
      return;
    }
    for (const Value param : results(opener))
      args.push_back(new_.add({.op = Op::undef, .type = old_[param].type}));
  }

  void add_exit(Value target, const Values& given, Origin origin) {
    const size_t depth = obstacle_depth(open_.depth(), target);
    const Value first = depth == 0 ? target : open_[depth].opener;
    Values args;
    add_args(first, target, given, args);
    if (const auto obstacle = obstacles_.find(first); obstacle != obstacles_.end()) {
      for (const Value further : obstacle->second.targets) {
        if (obstacle->second.has_flag(further)) args.push_back(boolean(further == target));
        add_args(further, target, given, args);
      }
    }
    new_.add({.op = Op::exit, .imm = copy_of_[first].index, .origin = origin}, args);
  }

  Value boolean(bool truth) {
    const Type type = module_.types.boolean();
    const Global constant = module_.globals.numeric(type, std::array{uint64_t{truth ? 1U : 0U}});
    return new_.add({.op = Op::constant, .type = type, .imm = constant.index});
  }

  void send_on(Value opener) {
    const Obstacle& obstacle = obstacles_[opener];
    std::vector<Way> ways;
    for (const Value target : obstacle.targets) {
      Way& way = ways.emplace_back(Way{target});
      if (obstacle.has_flag(target)) way.flag = new_.add({.op = Op::param, .type = module_.types.boolean()});
      for (const Value param : results(target)) {
        way.args.push_back(new_.add({.op = Op::param, .flags = old_[param].flags, .type = old_[param].type}));
      }
    }
    for (const Way& way : ways) {
      if (!way.flag) {
        last_way_ = way;
        break;
      }
      const Value branch = new_.add({.op = Op::if_}, {way.flag});
      add_exit(way.target, way.args, {});
      new_.add({.op = Op::else_});
      new_.add({.op = Op::exit, .imm = branch.index});
      new_.add({.op = Op::end});
    }
  }

  Module& module_;
  const Body& old_;
  Constructs constructs_;
  OpenConstructs<Crossing> open_;
  std::map<Value, Obstacle> obstacles_;

  Body new_;
  Table<Value, Value> copy_of_;
  Way last_way_;  // Takes the place of the `unreachable` after a construct without exits of its own.
};

}  // namespace

// A flag's test may change how its loop is written, and with that which exits are legal.
bool lower_exits(Module& module, Body& body) {
  for (bool has_changed = false;; has_changed = true) {
    ExitLowering lowering(module, body);
    if (!lowering.find_obstacles()) return has_changed;
    body = lowering.rebuild();
  }
}

}  // namespace satura
