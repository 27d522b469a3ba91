#include "passes/merge_cases.h"

#include <algorithm>
#include <map>
#include <vector>

#include "ir/cloner.h"

namespace satura {
namespace {

struct Arm {
  Value marker;
  Value exit;  // If that is all that it does.
  CaseLabelsInfo labels;
};

Value lone_exit(const Body& body, Value marker) {
  const Value before = body.terminator_before(marker);
  if (body[marker].arg_count != 0 || (before && body[before].op == Op::fallthrough)) return {};
  const Value value = first_pinned_after(body, marker);
  return body[value].op == Op::exit ? value : Value();
}

bool is_branch(const std::vector<Arm>& arms) {
  const auto is_simple = [](const Arm& arm) {
    return arm.exit && (arm.labels.is_default || arm.labels.values.size() == 1);
  };
  return arms.size() == 2 && std::ranges::all_of(arms, is_simple);
}

// The arms that are left, or nothing if the switch stays as it is.
std::vector<Arm> merged_arms(const Module& module, const Body& body, Value opener) {
  std::vector<Arm> arms;
  std::map<std::vector<Value>, size_t> by_edge;
  bool has_merged = false;
  for (const Value marker : Switch(body, opener).cases) {
    Arm arm{marker, lone_exit(body, marker), module.case_labels[CaseLabels(body[marker].detail())]};
    size_t twin = arms.size();
    if (arm.exit) {
      std::vector<Value> edge(body[arm.exit].args().begin(), body[arm.exit].args().end());
      edge.push_back(body[arm.exit].link());
      twin = by_edge.try_emplace(std::move(edge), twin).first->second;
    }
    if (twin == arms.size()) {
      arms.push_back(std::move(arm));
      continue;
    }
    CaseLabelsInfo& labels = arms[twin].labels;
    labels.values.insert(labels.values.end(), arm.labels.values.begin(), arm.labels.values.end());
    labels.is_default |= arm.labels.is_default;
    has_merged = true;
  }
  for (Arm& arm : arms) {
    if (arm.labels.is_default) arm.labels.values.clear();
  }
  if (!has_merged && !is_branch(arms)) arms.clear();
  return arms;
}

// Leaves the end to the caller.
void add_branch(Module& module, Cloner& cloner, Body& body, Value opener, const std::vector<Arm>& arms) {
  const Inst& old = cloner.from()[opener];
  const Arm& single = arms[arms[0].labels.is_default ? 1 : 0];
  const Value selector = cloner(old.arg(0));
  const Value number = add_number(module, body, body[selector].type, single.labels.values[0]);
  const Value condition =
      body.add({.op = Op::ieq, .type = module.types.boolean(), .origin = old.origin}, {selector, number});
  cloner.bind(opener, body.add({.op = Op::if_, .imm = Inst::detail_imm(old.detail()), .origin = old.origin},
                               {condition}));
  cloner.copy_region(Region(cloner.from(), single.marker));
  body.add({.op = Op::else_});
  cloner.copy_region(Region(cloner.from(), arms[arms[0].labels.is_default ? 0 : 1].marker));
}

}  // namespace

bool merge_cases(Module& module, Function& function) {
  Body& old = function.body;
  std::map<Value, std::vector<Arm>> changed;
  for (const Value value : old.landmarks()) {
    if (old[value].op != Op::switch_) continue;
    if (std::vector<Arm> arms = merged_arms(module, old, value); !arms.empty())
      changed[value] = std::move(arms);
  }
  if (changed.empty()) return false;

  Body body(old.size());
  Cloner cloner(old, body);
  Table<Value, uint8_t> is_dropped(old.size());
  for (Value at(0); at != old.values().past();) {
    const auto found = old[at].op == Op::switch_ ? changed.find(at) : changed.end();
    if (found != changed.end() && is_branch(found->second)) {
      add_branch(module, cloner, body, at, found->second);
      at = old.end_of(at);
    } else if (found != changed.end()) {
      for (const Value marker : Switch(old, at).cases) is_dropped[marker] = 1;
      for (const Arm& arm : found->second) {
        is_dropped[arm.marker] = 0;
        old.edit(arm.marker).imm =
            Inst::detail_imm(module.case_labels.add(arm.labels).index) | old[arm.marker].link().index;
      }
    }
    while (is_dropped[at] != 0) at = old[at].link();
    cloner.copy(at);
    at = at.next();
  }
  function.body = std::move(body);
  return true;
}

}  // namespace satura
