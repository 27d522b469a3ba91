#include <algorithm>
#include <map>

#include "convert/descriptors.h"
#include "convert/retire.h"
#include "ir/editor.h"
#include "ir/liveness.h"
#include "ir/opaque_types.h"
#include "ir/post_order.h"
#include "support/error.h"
#include "support/limits.h"

namespace satura {
namespace {

constexpr uint32_t kMostCases = 16383;

// Takes one varying index of each instruction. `image[i]` with `sampler[j]` needs two rounds.
class Round {
 public:
  Round(Module& module, FunctionId id)
      : edit_(module, id), live_(find_live(module, edit_.old)), sources_(edit_.old.size()) {}

  bool run() {
    edit_.run([&](Value value) { return live_[value] != 0 && visit(value); });
    return has_changed_;
  }

 private:
  // Zero unless the access picks a descriptor by a varying index.
  uint32_t count_elements(const Inst& access) const {
    if (access.op != Op::access || access.arg_count < 2 || edit_.old[access.arg(1)].op == Op::constant)
      return 0;
    const Inst& root = edit_.old[access.arg(0)];
    if (root.op != Op::global || !is_descriptor(edit_.module.globals[root.global()])) return 0;
    const TypeInfo& whole = edit_.module.types[edit_.module.types[root.type].element];
    return whole.kind == TypeKind::array ? whole.count : 0;
  }

  bool visit(Value value) {
    const Inst& inst = edit_.old[value];
    Value source = count_elements(inst) != 0 ? value : Value();
    for (const Value arg : inst.args()) source = source ? source : sources_[arg];
    if (!source || is_terminator(inst.op) || is_marker(inst.op)) return false;
    if (inst.type && !is_plain_data(edit_.module.types, inst.type)) {
      sources_[value] = source;
      return false;
    }
    has_changed_ = true;
    return edit_.replace(value, add_switch(value, source));
  }

  Value add_switch(Value user, Value access) {
    const uint32_t count = count_elements(edit_.old[access]);
    if (count > kMostCases || edit_.body.size() > kMostInstructions)
      fail("an array of {} descriptors is too long to switch over", count);
    const Value index = edit_.old[access].arg(1);
    const Value opener = edit_.add(Op::switch_, {}, std::array{edit_.copy_of(index)});
    for (uint32_t element = 0; element < count; ++element) {
      // An index out of range is undefined, and may take the last.
      const bool is_last = element + 1 == count;
      const CaseLabels labels = edit_.module.case_labels.add(
          {is_last ? std::vector<uint64_t>() : std::vector<uint64_t>{element}, is_last});
      edit_.add(Op::case_, {}, {}, Inst::detail_imm(labels.index));
      const Value result = copy_with_element(user, index, element);
      edit_.add(Op::exit, {}, std::span(&result, edit_.old[user].type ? 1 : 0), opener.index);
    }
    edit_.add(Op::end, {}, {});
    return edit_.old[user].type ? edit_.body.add(param_like(edit_.old[user])) : Value();
  }

  // Copies the user, and the pointers and handles that lead to it.
  Value copy_with_element(Value user, Value index, uint32_t element) {
    std::map<Value, Value> copies;
    post_order(
        user, [&](Value value) { return edit_.old[value].args(); },
        [&](Value value) { return copies.contains(value) || (value != user && !sources_[value]); },
        [&](Value value) {
          Inst inst = edit_.old[value];
          Values args;
          for (const Value arg : inst.args())
            args.push_back(copies.contains(arg) ? copies[arg] : edit_.copy_of(arg));
          if (count_elements(inst) != 0 && inst.arg(1) == index) args[1] = edit_.number(element);
          copies[value] = edit_.body.add(inst, args);
        });
    return copies[user];
  }

  Editor edit_;
  Liveness live_;
  Table<Value, Value>
      sources_;  // Of pointers and handles: an access with a varying index that they come from.
  bool has_changed_ = false;
};

}  // namespace

void switch_on_descriptor_indexes(Module& module) {
  for (const FunctionId id : module.functions.keys()) {
    for (bool has_changed = module.functions[id].has_body(); has_changed;)
      has_changed = Round(module, id).run();
  }
}

}  // namespace satura
