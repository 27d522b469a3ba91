#include "convert/split_variables.h"

#include <algorithm>
#include <map>

#include "analysis/pointers.h"
#include "analysis/variable_uses.h"
#include "convert/retire.h"
#include "ir/editor.h"
#include "ir/spirv_names.h"
#include "ir/variables.h"
#include "ir/varyings.h"
#include "support/error.h"

namespace satura {
namespace {

constexpr uint32_t kDeepest = 64, kMostSlots = 1 << 20;

// A part of a variable that is being split.
struct Part {
  Global whole;
  Type type;
  uint32_t slot = 0;  // Its first binding or location.
  Annotations notes;
  Value vertex;  // The index into a per-vertex array, once there is one.
  bool has_all_vertices = false;
  uint32_t depth = 0;
};

// NOLINTBEGIN(misc-no-recursion): kDeepest bounds it.
class Splitter {
 public:
  // `slots` is the decoration that numbers the parts.
  Splitter(Module& module, uint32_t slots, bool splits_arrays, bool splits_structs)
      : module_(module), slots_(slots), splits_arrays_(splits_arrays), splits_structs_(splits_structs) {}

  void add(Global variable, bool is_per_vertex) {
    const GlobalInfo& info = module_.globals[variable];
    const Type whole = module_.types[info.type].element;
    Part part{.whole = variable,
              .type = is_per_vertex ? module_.types[whole].element : whole,
              .slot = decoration_number(info.annotations, slots_).value_or(0),
              .notes = info.annotations,
              .has_all_vertices = is_per_vertex};
    std::erase_if(part.notes, [](const Carried& note) { return note.opcode == spv::OpDecorateId; });
    if (whole && is_split(part.type) && info.members.empty()) wholes_.emplace(variable, std::move(part));
  }

  void keep_those_that_resist() {
    for (const FunctionId id : module_.functions.keys()) {
      const Body& body = module_.functions[id].body;
      for (const Value value : body.values()) {
        const Inst& inst = body[value];
        for (size_t i = 0; i < inst.arg_count && !is_arithmetic(inst.op); ++i) {
          Values rest;
          const std::optional<Part> part = follow(body, inst.arg(i), rest);
          if (part && is_open(*part) && (!rest.empty() || escapes_through(module_, inst, i)))
            wholes_.erase(part->whole);
        }
      }
    }
  }

  // An input or an output is declared whether or not it is used.
  void declare_all_parts() {
    for (const auto& [variable, whole] : wholes_) declare_parts(whole);
  }

  std::vector<Global> run() {
    edit_functions(module_, [&](Editor& edit, Value value) { return visit(edit, value); });
    std::vector<Global> replaced;
    replaced.reserve(wholes_.size());
    for (const auto& [variable, whole] : wholes_) replaced.push_back(variable);
    return replaced;
  }

 private:
  bool is_composite(const TypeInfo& type) const {
    if (type.kind == TypeKind::structure)
      return slots_ == spv::DecorationBinding &&
             !any_member_has_decoration(type.annotations, spv::DecorationOffset) &&
             !has_decoration(type.annotations, spv::DecorationBlock) &&
             !has_decoration(type.annotations, spv::DecorationBufferBlock);
    return type.is_aggregate() && type.count != 0;
  }

  // An array of structs is split in order to split those.
  bool is_split(Type type) const {
    const TypeInfo& element = module_.types[innermost_element(module_.types, type)];
    const bool holds_struct = element.kind == TypeKind::structure && is_composite(element);
    return is_composite(module_.types[type]) &&
           ((holds_struct && splits_structs_) ||
            (module_.types[type].kind != TypeKind::structure && splits_arrays_));
  }

  bool is_open(const Part& part) const { return part.has_all_vertices || is_split(part.type); }

  uint64_t count_slots(Type type, uint32_t depth) const {
    const TypeInfo& info = module_.types[type];
    if (!is_composite(info)) return info.bits == 64 && info.lanes > 2 ? 2 : 1;
    uint64_t count = 0;
    if (depth < kDeepest && info.element) count = info.count * count_slots(info.element, depth + 1);
    for (size_t i = 0; i < info.members.size() && depth < kDeepest && count <= kMostSlots; ++i)
      count += count_slots(info.members[i], depth + 1);
    if (depth >= kDeepest || count > kMostSlots) fail("a variable has too many parts to split");
    return count;
  }

  Part member_of(Part part, uint32_t member) const {
    const TypeInfo& whole = module_.types[part.type];
    std::string name = name_in(part.notes), step = format("[{}]", member);
    if (whole.kind == TypeKind::structure) {
      const Annotations notes = notes_of_member(whole, member);
      step = "." + (name_in(notes).empty() ? std::to_string(member) : name_in(notes));
      part.notes.insert(part.notes.end(), notes.begin(), notes.end());
      for (uint32_t i = 0; i < member; ++i) part.slot += count_slots(whole.members[i], part.depth);
    } else {
      part.slot += member * count_slots(whole.element, part.depth);
    }
    set_name(part.notes, name.empty() ? name : name + step);
    part.type = whole.member(member);
    ++part.depth;
    return part;
  }

  // As far as the pointer's indices lead through what is split. `rest` gets the others.
  std::optional<Part> follow(const Body& body, Value pointer, Values& rest) const {
    const Inst& root = body[root_of(body, pointer)];
    const auto whole = root.op == Op::global ? wholes_.find(root.global()) : wholes_.end();
    if (whole == wholes_.end()) return std::nullopt;
    Part part = whole->second;
    for (const Value index : path_of(body, pointer)) {
      const uint64_t member = constant_index(module_, body[index]).value_or(UINT64_MAX);
      if (std::exchange(part.has_all_vertices, false)) {
        part.vertex = index;
      } else if (rest.empty() && is_split(part.type) && member < module_.types[part.type].count) {
        part = member_of(part, static_cast<uint32_t>(member));
      } else {
        rest.push_back(index);
      }
    }
    return part;
  }

  Global variable_for(const Part& part) {
    Global& variable = parts_[{part.whole, part.slot}];
    if (variable) return variable;
    Annotations notes = part.notes;
    set_decoration(notes, slots_, part.slot);
    Type type = part.type;
    if (wholes_.at(part.whole).has_all_vertices)
      type = array_like(module_.types, module_.types[module_.globals[part.whole].type].element, type);
    return variable = add_variable_like(module_, part.whole, type, std::move(notes));
  }

  void declare_parts(const Part& part) {
    if (!is_split(part.type)) return static_cast<void>(variable_for(part));
    for (uint32_t i = 0; i < module_.types[part.type].count; ++i) declare_parts(member_of(part, i));
  }

  Value point_to(Editor& edit, const Part& part, Values indices, Type pointee, Flags flags = {}) {
    if (part.vertex) indices.insert(indices.begin(), part.vertex);
    return edit.access(edit.address_of(variable_for(part)), indices, pointee, flags);
  }

  // Stores the value if there is one, and otherwise loads.
  Value move(Editor& edit, const Part& part, Type type, Value value, Flags flags) {
    if (!is_open(part)) {
      const Value pointer = point_to(edit, part, {}, part.type);
      if (value) edit.store(pointer, value);
      return value ? value : edit.load(pointer, flags);
    }
    Values members;
    for (uint32_t i = 0; i < module_.types[type].count; ++i) {
      Part member = part.has_all_vertices ? part : member_of(part, i);
      if (std::exchange(member.has_all_vertices, false)) member.vertex = edit.number(i);
      members.push_back(
          move(edit, member, module_.types[type].member(i), value ? edit.extract(value, i) : value, flags));
    }
    return value ? value : edit.add(Op::construct, type, members);
  }

  bool visit(Editor& edit, Value value) {
    const Inst& inst = edit.old[value];
    const bool moves = inst.op == Op::load || inst.op == Op::store;
    if (!moves && inst.op != Op::access) return false;
    const Value pointer = moves ? inst.arg(0) : value;
    Values rest;
    std::optional<Part> part = follow(edit.old, pointer, rest);
    if (!part || is_open(*part) != moves || (moves && !rest.empty())) return false;
    if (part->vertex) part->vertex = edit.copy_of(part->vertex);
    const Type pointee = module_.types[edit.old[pointer].type].element;
    if (moves)
      return edit.replace(
          value,
          move(edit, *part, pointee, inst.op == Op::store ? edit.copy_of(inst.arg(1)) : Value(), inst.flags));
    for (Value& index : rest) index = edit.copy_of(index);
    return edit.replace(value, point_to(edit, *part, rest, pointee, inst.flags));
  }

  Module& module_;
  uint32_t slots_;
  bool splits_arrays_, splits_structs_;
  std::map<Global, Part> wholes_;
  std::map<std::pair<Global, uint32_t>, Global> parts_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

void split_descriptors(Module& module, bool splits_arrays, bool splits_structs) {
  Splitter splitter(module, spv::DecorationBinding, splits_arrays, splits_structs);
  for (const Global global : module.globals.keys()) {
    if (is_descriptor(module.globals[global])) splitter.add(global, false);
  }
  retire_replaced(module, splitter.run(), "split");
}

void split_interface_variables(Module& module) {
  Splitter splitter(module, spv::DecorationLocation, true, false);
  for (const EntryPoint& entry : module.entry_points) {
    for (const Global global : entry.interface) {
      const GlobalInfo& info = module.globals[global];
      const Type whole = info.kind == GlobalKind::variable ? module.types[info.type].element : Type();
      const uint32_t storage = whole ? module.types[info.type].storage : 0;
      if ((storage != spv::StorageClassInput && storage != spv::StorageClassOutput) ||
          !has_decoration(info.annotations, spv::DecorationLocation) ||
          has_decoration(info.annotations, spv::DecorationOffset) ||
          module.types[innermost_element(module.types, whole)].sort == Sort::none)
        continue;
      const bool is_per_vertex = is_arrayed(entry.model, storage, info.annotations);
      if (!is_per_vertex || (module.types[whole].kind == TypeKind::array && module.types[whole].count != 0))
        splitter.add(global, is_per_vertex);
    }
  }
  splitter.keep_those_that_resist();
  splitter.declare_all_parts();
  retire_replaced(module, splitter.run(), "split");
}

}  // namespace satura
