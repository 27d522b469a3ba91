#include "ir/export_values.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "ir/opaque_types.h"
#include "ir/verify.h"

namespace satura {
namespace {

class Exporter {
 public:
  Exporter(Module& module, FunctionId function)
      : module_(module),
        function_(function),
        old_(module.functions[function].body),
        region_of_(old_.size()) {}

  Table<Value, Value> run() {
    if (!find_escapes()) return {};
    while (!work_.empty()) {
      const Request request = work_.back();
      work_.pop_back();
      plan(request);
    }
    rebuild();
    return std::move(source_);
  }

 private:
  struct Region {
    uint32_t parent;
    Value construct;
    Value past;  // None while the region is open, which orders it after every instruction.
  };

  // `value` is needed at `at`, on behalf of `user`.
  struct Request {
    Value value, at, user;
  };

  struct Construct {
    std::vector<Value> exits;
    std::map<Value, Value> results;  // From what is exported to its param in the new body.
  };

  bool is_visible(Value value, Value at) const {
    return is_leaf(old_[value].op) || (value < at && at < regions_[region_of_[value]].past);
  }

  // Pointers and handles cannot be phis, so they are computed again from their exported indices.
  bool is_cloned(Value value) const {
    const Inst& inst = old_[value];
    return !inst.is_pinned() && is_pointer_or_handle(module_.types[inst.type]);
  }

  bool find_escapes() {
    uint32_t region = 0;
    for (const Value value : old_.values()) {
      const Inst& inst = old_[value];
      if (has(inst.op, kArm) || inst.op == Op::end) regions_[region].past = value;
      for (const Value arg : inst.args()) {
        if (regions_[region_of_[arg]].past) work_.push_back({arg, value, value});
      }
      if (inst.op == Op::end) {
        region = regions_[region].parent;
      } else if (is_marker(inst.op)) {
        regions_.push_back(has(inst.op, kOpens)
                               ? Region{region, value}
                               : Region{regions_[region].parent, regions_[region].construct});
        region = static_cast<uint32_t>(regions_.size() - 1);
      }
      region_of_[value] = is_leaf(inst.op) ? 0 : region;
    }
    if (work_.empty()) return false;
    for (const Value value : old_.values()) {
      if (old_[value].op == Op::exit) constructs_[old_[value].link()].exits.push_back(value);
    }
    return true;
  }

  // The outermost construct that holds `value` and has ended before `at`. None if there is no way out.
  Value way_out(Value value, Value at) const {
    Value construct;
    for (uint32_t region = region_of_[value]; regions_[region].past <= at; region = regions_[region].parent) {
      construct = regions_[region].construct;
    }
    return construct && old_.end_of(construct) < at ? construct : Value();
  }

  void plan(const Request& request) {
    if (is_visible(request.value, request.at)) return;
    const Value way = way_out(request.value, request.at);
    if (!way)
      throw InvalidInstruction(function_, request.user, "the definition of an operand does not dominate it");
    if (is_cloned(request.value)) {
      for (const Value arg : old_[request.value].args()) work_.push_back({arg, request.at, request.user});
      return;
    }
    Construct& construct = constructs_[way];
    if (!construct.results.emplace(request.value, Value()).second) return;
    for (const Value exit : construct.exits) work_.push_back({request.value, exit, request.user});
  }

  Value add(const Inst& inst, std::span<const Value> args, Value source) {
    source_.add(source);
    return new_.add(inst, args);
  }

  // NOLINTNEXTLINE(misc-no-recursion): bounded by `depth`.
  Value resolve(Value value, Value at, uint32_t depth = 0) {
    constexpr uint32_t kLongestChain = 64;
    if (is_visible(value, at)) return copy_of_[value];
    if (!is_cloned(value)) return constructs_[way_out(value, at)].results[value];
    if (depth == kLongestChain)
      fail<Unsupported>("a chain of more than {} pointers leaves a construct", depth);
    SmallVector<Value> args;
    for (const Value arg : old_[value].args()) args.push_back(resolve(arg, at, depth + 1));
    return add(old_[value], args, value);
  }

  void rebuild() {
    copy_of_ = Table<Value, Value>(old_.size());
    new_ = Body(old_.size() + old_.size() / 8);
    Value ended;
    SmallVector<Value> args;
    for (const Value value : old_.values()) {
      Inst inst = old_[value];
      if (ended && inst.op != Op::param) add_results(std::exchange(ended, {}));
      args.clear();
      for (const Value arg : inst.args()) args.push_back(resolve(arg, value));
      if (inst.op == Op::exit) {
        for (const auto& [exported, param] : constructs_[inst.link()].results)
          args.push_back(resolve(exported, value));
      }
      if (inst.op == Op::end) ended = inst.link();
      if (is_edge_terminator(inst.op)) inst.imm = copy_of_[inst.link()].index;
      copy_of_[value] = add(inst, args, value);
    }
    module_.functions[function_].body = std::move(new_);
  }

  void add_results(Value marker) {
    const auto construct = constructs_.find(marker);
    if (construct == constructs_.end()) return;
    for (auto& [exported, param] : construct->second.results) {
      const Inst& inst = old_[exported];
      const Flags kept = inst.flags & (flag::kRelaxed | flag::kSigned | flag::kNonUniform);
      param = add({.op = Op::param, .flags = kept, .type = inst.type}, {}, exported);
    }
  }

  Module& module_;
  FunctionId function_;
  const Body& old_;
  std::vector<Region> regions_ = {{}};
  Table<Value, uint32_t> region_of_;
  std::vector<Request> work_;
  std::map<Value, Construct> constructs_;

  Body new_;
  Table<Value, Value> copy_of_, source_;
};

}  // namespace

Table<Value, Value> export_values(Module& module, FunctionId function) {
  if (!module.functions[function].body.may_hold(Op::end)) return {};
  return Exporter(module, function).run();
}

}  // namespace satura
