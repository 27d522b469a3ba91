#include "spirv/reader.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "ir/call_graph.h"
#include "ir/spirv_names.h"
#include "spirv/read/context.h"
#include "spirv/read/declarations.h"
#include "spirv/read/function.h"

namespace satura {
namespace {

class ModuleReader {
 public:
  ModuleReader(const Binary& binary, ReadContext& context, const ConstantHook& declare_constant)
      : instructions_(binary.instructions()),
        context_(context),
        module_(context.module()),
        declare_constant_(declare_constant) {}

  void read(Strictness strictness) {
    declarations_.reserve(instructions_.size() / 4);
    for (size_t i = 0; i < instructions_.size(); ++i) {
      context_.place = &instructions_[i];
      if (instructions_[i].opcode() == spv::OpFunction) {
        i = set_function_aside(i);
      } else {
        read_outside_functions(instructions_[i]);
      }
    }
    for (const auto& [inst, line] : declarations_) finish(*inst, line);
    for (const Instruction* inst : modes_) read_mode(*inst);
    check_required_parts();

    for (const auto& [code, line] : functions_) {
      read_signature(context_, code);
      if (line != nullptr)
        module_.functions[context_.function(code[0].result)].annotations.push_back(carry(*line));
    }
    const FloatModes modes(module_);
    MemoryOrder order(context_);
    for (const auto& [code, line] : functions_) order.note_declarations(code);
    for (const auto& [code, line] : functions_) read_body(context_, modes, order, code, strictness);
    context_.place = nullptr;
    callees_first(module_);
  }

 private:
  Carried carry(const Instruction& inst) {
    context_.place = &inst;
    return context_.carry(inst);
  }

  size_t set_function_aside(size_t first) {
    size_t last = first + 1;
    while (last < instructions_.size() && instructions_[last].opcode() != spv::OpFunctionEnd) {
      if (instructions_[last++].opcode() == spv::OpFunction) fail("another function starts inside this one");
    }
    if (last == instructions_.size()) fail("the module is cut short inside this function");
    functions_.emplace_back(instructions_.subspan(first, last - first), std::exchange(line_, nullptr));
    return last;
  }

  void read_outside_functions(const Instruction& inst) {
    switch (inst.opcode()) {
      case spv::OpNop: break;
      case spv::OpCapability:
        module_.capabilities.push_back(carry(inst).operands[0].word);
        if (inst[0] == spv::CapabilityKernel) fail<Unsupported>("satura does not optimize Kernel modules");
        break;
      case spv::OpExtension:
      case spv::OpMemoryModel:
      case spv::OpSamplerImageAddressingModeNV:
      case spv::OpSource:
      case spv::OpSourceContinued:
      case spv::OpSourceExtension:
      case spv::OpModuleProcessed:
      case spv::OpEntryPoint:
      case spv::OpExecutionMode:
      case spv::OpExecutionModeId: modes_.push_back(&inst); break;
      case spv::OpName:
      case spv::OpMemberName:
      case spv::OpDecorate:
      case spv::OpDecorateId:
      case spv::OpDecorateString:
      case spv::OpMemberDecorate:
      case spv::OpMemberDecorateString:
      case newer::kOpMemberDecorateId: context_.add_note(inst); break;
      case spv::OpDecorationGroup: context_.define(inst.result, Definition::Kind::group, 0); break;
      case spv::OpGroupDecorate:
      case spv::OpGroupMemberDecorate: context_.apply_group(inst); break;
      case spv::OpLine: line_ = &inst; break;
      case spv::OpNoLine: line_ = nullptr; break;
      default: read_declaration(context_, inst, declare_constant_); declarations_.emplace_back(&inst, line_);
    }
  }

  void finish(const Instruction& inst, const Instruction* line) {
    context_.place = &inst;
    finish_declaration(context_, inst);
    if (line == nullptr || inst.opcode() != spv::OpVariable) return;
    module_.globals.edit(context_.global(inst.result)).annotations.push_back(carry(*line));
  }

  void read_mode(const Instruction& inst) {
    Carried carried = carry(inst);
    if (inst.opcode() == spv::OpEntryPoint) {
      EntryPoint entry{.model = inst[0], .function = context_.function(inst[1])};
      entry.name = decode_string(std::span(carried.operands).subspan(2));
      for (const uint32_t id : inst.from(3 + entry.name.size() / 4))
        entry.interface.push_back(context_.global(id));
      module_.entry_points.push_back(std::move(entry));
    } else if (inst.opcode() == spv::OpExecutionMode || inst.opcode() == spv::OpExecutionModeId) {
      const FunctionId function = context_.function(inst[0]);
      // Modes belong to the function, so the first of its entry points holds them for all.
      const auto entry = std::ranges::find(module_.entry_points, function, &EntryPoint::function);
      if (entry == module_.entry_points.end()) fail("%{} is not an entry point", inst[0]);
      carried.operands.erase(carried.operands.begin());
      entry->modes.push_back(std::move(carried));
    } else {
      module_.preamble.push_back(std::move(carried));
    }
  }

  void check_required_parts() {
    context_.place = nullptr;
    if (std::ranges::count(module_.preamble, uint32_t{spv::OpMemoryModel}, &Carried::opcode) != 1) {
      fail("the module needs exactly one OpMemoryModel");
    }
    if (module_.entry_points.empty() && !module_.has_capability(spv::CapabilityLinkage)) {
      fail("the module has no entry point");
    }
  }

  std::span<const Instruction> instructions_;
  ReadContext& context_;
  Module& module_;
  const ConstantHook& declare_constant_;
  const Instruction* line_ = nullptr;
  // Each with the OpLine that applies to it.
  std::vector<std::pair<const Instruction*, const Instruction*>> declarations_;
  std::vector<std::pair<std::span<const Instruction>, const Instruction*>> functions_;
  std::vector<const Instruction*> modes_;
};

template <class Error>
[[noreturn]] void fail_at(const Instruction* place, const Error& error) {
  if (place == nullptr) throw error;
  fail<Error>("word {} ({}): {}", place->offset, place->spec->name, error.what());
}

}  // namespace

Module read_spirv(std::span<const uint32_t> words, const ConstantHook& declare_constant,
                  Strictness strictness) {
  const Binary binary(words);
  Module module{.version = binary.version(), .generator = binary.generator()};
  ReadContext context(binary, module);
  try {
    ModuleReader(binary, context, declare_constant).read(strictness);
  } catch (const InvalidInput& error) {
    fail_at<InvalidInput>(context.place, error);
  } catch (const Unsupported& error) {
    fail_at(context.place, error);
  }
  return module;
}

}  // namespace satura
