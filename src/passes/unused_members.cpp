#include "passes/unused_members.h"

#include <algorithm>
#include <map>
#include <vector>

#include "analysis/pointers.h"
#include "ir/cloner.h"
#include "ir/spirv_names.h"
#include "passes/place/place.h"

namespace satura {
namespace {

constexpr uint32_t kUnused = ~uint32_t{0};

// For each struct that loses members, the new number of each.
using Numbers = std::map<Type, std::vector<uint32_t>>;

// Calls `visit(structure, member, position of the index)` for each step of an access into a struct.
template <class Visit>
void for_each_member(const Module& module, const Body& body, const Inst& access, Visit visit) {
  Type type = module.types[body[access.arg(0)].type].element;
  for (size_t i = 1; i < access.arg_count && type; ++i) {
    const uint64_t index = constant_index(module, body[access.arg(i)]).value_or(0);
    if (module.types[type].kind == TypeKind::structure) visit(type, index, i);
    type = module.types[type].member(index);
  }
}

class Finder {
 public:
  explicit Finder(const Module& module) : module_(module), is_whole_(module.types.size()) {}

  Numbers run() {
    for (const Global global : module_.globals.keys()) note_global(module_.globals[global]);
    for (const Type type : module_.types.keys()) keep_named(module_.types[type].carried);
    for (const Function& function : module_.functions) {
      for (const Value value : function.body.values()) note_instruction(function.body, function.body[value]);
    }
    std::erase_if(numbers_, [&](const auto& entry) {
      return is_whole_[entry.first] != 0 || std::ranges::count(entry.second, kUnused) == 0;
    });
    for (auto& [type, numbers] : numbers_) {
      uint32_t next = 0;
      for (uint32_t& number : numbers) number = number == kUnused ? kUnused : next++;
    }
    return std::move(numbers_);
  }

 private:
  void keep_whole(Type root) {
    for (std::vector<Type> work = {root}; !work.empty();) {
      const Type type = work.back();
      work.pop_back();
      if (!type || std::exchange(is_whole_[type], 1) != 0) continue;
      const TypeInfo& info = module_.types[type];
      // What a physical pointer leads to is not part of its value.
      if (info.kind != TypeKind::pointer) work.push_back(info.element);
      work.insert(work.end(), info.members.begin(), info.members.end());
    }
  }

  void keep_reached(Type type) {
    keep_whole(type && module_.types[type].kind == TypeKind::pointer ? module_.types[type].element : type);
  }

  void keep_named(const Carried& carried) {
    for (const Operand& operand : carried.operands) {
      if (operand.kind == Operand::Kind::type) keep_reached(Type(operand.word));
    }
  }

  void note_global(const GlobalInfo& global) {
    keep_named(global.carried);
    const uint32_t storage = global.kind == GlobalKind::variable ? module_.types[global.type].storage : 0;
    const bool is_buffer = storage == spv::StorageClassUniform || storage == spv::StorageClassStorageBuffer ||
                           storage == spv::StorageClassPushConstant;
    if (!is_buffer || has_decoration(global.annotations, spv::DecorationLinkageAttributes))
      keep_reached(global.type);
  }

  void note_instruction(const Body& body, const Inst& inst) {
    keep_whole(inst.type);
    if (inst.op == Op::variable) keep_reached(inst.type);
    if (inst.op == Op::carried || inst.op == Op::halt) keep_named(module_.forms[inst.form()].inst);
    if (inst.op != Op::access) {
      for (const Value arg : inst.args()) keep_reached(body[arg].type);
      return;
    }
    for_each_member(module_, body, inst, [&](Type type, uint64_t member, size_t) {
      if (!any_member_has_decoration(module_.types[type].annotations, spv::DecorationOffset)) return;
      numbers_.try_emplace(type, module_.types[type].count, kUnused).first->second[member] = 0;
    });
  }

  const Module& module_;
  Table<Type, uint8_t> is_whole_;
  Numbers numbers_;
};

void renumber_accesses(Module& module, Function& function, const Numbers& numbers) {
  const Body& old = function.body;
  Body body(old.size());
  Cloner cloner(old, body);
  for (const Value value : old.values()) {
    const Inst& inst = old[value];
    if (inst.op != Op::access) {
      cloner.copy(value);
    } else {
      Values args = cloner.args(inst);
      for_each_member(module, old, inst, [&](Type type, uint64_t member, size_t i) {
        const auto found = numbers.find(type);
        if (found != numbers.end())
          args[i] = add_number(module, body, body[args[i]].type, found->second[member]);
      });
      cloner.bind(value, body.add(inst, args));
    }
  }
  function.body = std::move(body);
}

void renumber_type(Types& types, Type type, const std::vector<uint32_t>& numbers) {
  std::vector<Type> members;
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] != kUnused) members.push_back(types[type].members[i]);
  }
  types.set_members(type, std::move(members));

  Annotations kept;
  for (Carried& note : types.annotations(type)) {
    const bool is_for_member = note.opcode == spv::OpMemberName || note.opcode == spv::OpMemberDecorate ||
                               note.opcode == spv::OpMemberDecorateString ||
                               note.opcode == newer::kOpMemberDecorateId;
    if (is_for_member)
      note.operands[0].word =
          note.operands[0].word < numbers.size() ? numbers[note.operands[0].word] : kUnused;
    if (!is_for_member || note.operands[0].word != kUnused) kept.push_back(std::move(note));
  }
  types.annotations(type) = std::move(kept);
}

}  // namespace

void drop_unused_members(Module& module) {
  // Dead code may still name the members that go, and placement leaves none.
  for (Function& function : module.functions) {
    if (function.has_body()) place(module, function, {.motion = Motion::hoist});
  }
  const Numbers numbers = Finder(module).run();
  if (numbers.empty()) return;
  for (Function& function : module.functions) renumber_accesses(module, function, numbers);
  for (const auto& [type, new_numbers] : numbers) renumber_type(module.types, type, new_numbers);
}

}  // namespace satura
