#include "spirv/writer.h"

#include <algorithm>

#include "ir/interface_variables.h"
#include "ir/spirv_names.h"
#include "spirv/instruction_sets.h"
#include "spirv/write/function.h"

namespace satura {
namespace {

constexpr uint32_t kLargestBound = 4194303;

bool is_non_semantic(const GlobalInfo& global) {
  return global.carried.opcode == spv::OpExtInst || global.carried.opcode == newer::kOpExtInstWithForwardRefs;
}

class ModuleWriter {
 public:
  ModuleWriter(Module& module, Unused unused) : module_(module), unused_(unused), declarations_(module) {}

  std::vector<uint32_t> write() {
    for (const uint32_t capability : module_.capabilities) extensions_.add(spv::OpCapability, {capability});
    for (const Carried& inst : module_.preamble)
      section_of(inst).add(inst.opcode, {}, declarations_.ids(inst.operands));
    // Some types may be declared only after the constants that give the workgroup's size.
    for (const EntryPoint& entry : module_.entry_points) write_modes(entry);
    declare_unconditionally();
    write_functions();
    declare_non_semantic();
    for (const EntryPoint& entry : module_.entry_points) write_entry_point(entry);
    return assemble();
  }

 private:
  Words& section_of(const Carried& inst) {
    switch (inst.opcode) {
      case spv::OpExtension: return extensions_;
      case spv::OpMemoryModel: return model_;
      case spv::OpSamplerImageAddressingModeNV: return addressing_;
      case spv::OpModuleProcessed: return processes_;
      default: return sources_;
    }
  }

  void declare_unconditionally() {
    for (const Global global : module_.globals.keys()) {
      const GlobalInfo& info = module_.globals[global];
      const bool is_variable = info.kind == GlobalKind::variable;
      if (unused_ == Unused::keep || (info.is_kept && !is_non_semantic(info)) ||
          (is_variable && matters_when_unused(module_, info))) {
        declarations_.id(global);
      }
    }
    if (unused_ == Unused::drop) return;
    for (const Type type : module_.types.keys()) {
      // The unsigned twins of signed types were never declared.
      if (module_.types[type].sort != Sort::integer) declarations_.id(type);
    }
  }

  // Last, so that debug information keeps no variable or specialization constant alive.
  void declare_non_semantic() {
    constexpr size_t kVariable = 9;
    Global none;
    for (const Global global : module_.globals.keys()) {
      std::vector<Operand>& operands = module_.globals.edit(global).carried.operands;
      if (!is_non_semantic(module_.globals[global]) || operands.size() <= kVariable ||
          operands[1].word != kDebugGlobalVariable ||
          instruction_set_of(module_, operands[0]) != ExtendedSet::debug_info ||
          operands[kVariable].kind != Operand::Kind::global)
        continue;
      const GlobalInfo& variable = module_.globals[Global(operands[kVariable].word)];
      if (variable.kind < GlobalKind::variable || is_non_semantic(variable) ||
          declarations_.is_declared(operands[kVariable]))
        continue;
      if (!none)
        none = module_.globals.add(
            {.type = module_.globals[global].type,
             .carried = {spv::OpExtInst, {operands[0], Operand::literal(kDebugInfoNone)}}});
      operands[kVariable] = Operand::of(none);
    }
    for (const Global global : module_.globals.keys()) {
      if (module_.globals[global].is_kept) declarations_.id(global);
    }
  }

  void write_functions() {
    const MoveModes move_modes = choose_move_modes(module_);
    for (const bool wants_body : {false, true}) {
      for (const FunctionId id : module_.functions.keys()) {
        const Function& function = module_.functions[id];
        if (!function.is_removed && function.has_body() == wants_body)
          write_function(module_, id, unused_, move_modes, declarations_, functions_);
      }
    }
  }

  void write_modes(const EntryPoint& entry) {
    for (const Carried& mode : entry.modes) {
      // Both may number new ids, and compilers differ in the order of a call's arguments.
      const Ids operands = declarations_.ids(mode.operands);
      modes_.add(mode.opcode, {declarations_.id(entry.function)}, operands);
    }
  }

  void write_entry_point(const EntryPoint& entry) {
    std::vector<Operand> operands;
    encode_string(entry.name, operands);
    for (const Global variable : entry.interface) {
      if (declarations_.is_declared(Operand::of(variable))) operands.push_back(Operand::of(variable));
    }
    entry_points_.add(spv::OpEntryPoint, {entry.model, declarations_.id(entry.function)},
                      declarations_.ids(operands));
  }

  std::vector<uint32_t> assemble() {
    const Declarations& declared = declarations_;
    if (declared.bound() > kLargestBound)
      fail<Unsupported>("the module would need more than {} ids", kLargestBound);
    const std::initializer_list<const Words*> sections = {&extensions_,
                                                          &declared.imports,
                                                          &model_,
                                                          &addressing_,
                                                          &entry_points_,
                                                          &modes_,
                                                          &declared.strings,
                                                          &sources_,
                                                          &declared.names,
                                                          &processes_,
                                                          &declared.decorations,
                                                          &declared.globals,
                                                          &functions_,
                                                          &declared.after_functions};
    std::vector<uint32_t> words = {spv::MagicNumber, module_.version, module_.generator, declared.bound(), 0};
    size_t size = words.size();
    for (const Words* section : sections) size += section->size();
    words.reserve(size);
    for (const Words* section : sections)
      words.insert(words.end(), section->view().begin(), section->view().end());
    return words;
  }

  Module& module_;
  Unused unused_;
  Declarations declarations_;
  Words extensions_, model_, addressing_, entry_points_, modes_, sources_, processes_, functions_;
};

}  // namespace

std::vector<uint32_t> write_placed(Module& module, Unused unused) {
  return ModuleWriter(module, unused).write();
}

}  // namespace satura
