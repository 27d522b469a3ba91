#include "check/modes.h"

#include "check/names.h"
#include "ir/spirv_names.h"
#include "ir/type_name.h"
#include "support/format.h"

namespace satura::check {
namespace {

constexpr const char* kWorkgroupSize = "workgroup size";

void append(std::string& text, const std::string& word, const char* separator) {
  text += text.empty() ? word : separator + word;
}

bool has_workgroups(uint32_t model) {
  return model == spv::ExecutionModelGLCompute || model == spv::ExecutionModelTaskNV ||
         model == spv::ExecutionModelMeshNV || model == spv::ExecutionModelTaskEXT ||
         model == spv::ExecutionModelMeshEXT;
}

// These are given once for each width or type, which is their first operand.
bool is_per_type(uint32_t mode) {
  return (mode >= spv::ExecutionModeDenormPreserve && mode <= spv::ExecutionModeRoundingModeRTZ) ||
         mode == newer::kExecutionModeFPFastMathDefault;
}

std::string describe_operands(const Module& module, std::span<const Operand> operands, Constants& constants,
                              const char* separator) {
  std::string text;
  for (const Operand& operand : operands) {
    if (operand.kind == Operand::Kind::literal) append(text, std::to_string(operand.word), separator);
    if (operand.kind == Operand::Kind::type)
      append(text, describe(module.types, Type(operand.word)), separator);
    if (operand.kind != Operand::Kind::global) continue;
    for (const Cell& cell : constants[Global(operand.word)])
      append(text, std::to_string(cell.bits), separator);
  }
  return text;
}

}  // namespace

ExecutionModes::ExecutionModes(const Module& module) : module_(module) {
  for (const EntryPoint& entry : module.entry_points) holders_.try_emplace(entry.function, &entry);
  for (const Global global : module.globals.keys()) {
    const GlobalInfo& info = module.globals[global];
    const auto built_in = find_decoration(info.annotations, spv::DecorationBuiltIn);
    if (built_in && built_in->front().word == spv::BuiltInWorkgroupSize && info.kind != GlobalKind::variable)
      workgroup_size_ = global;
  }
}

std::map<std::string, std::string> ExecutionModes::describe(const EntryPoint& entry,
                                                            Constants& constants) const {
  std::map<std::string, std::string> modes;
  for (const Carried& inst : holders_.at(entry.function)->modes) {
    const uint32_t mode = inst.operands[0].word;
    std::span<const Operand> operands = std::span(inst.operands).subspan(1);
    const bool is_size = mode == spv::ExecutionModeLocalSize || mode == spv::ExecutionModeLocalSizeId;
    std::string name = is_size ? kWorkgroupSize : "execution mode " + enumerant_name("ExecutionMode", mode);
    if (is_per_type(mode) && !operands.empty()) {
      name += " " + describe_operands(module_, operands.first(1), constants, "");
      operands = operands.subspan(1);
    }
    modes[name] = describe_operands(module_, operands, constants, is_size ? " x " : " ");
  }
  if (workgroup_size_ && has_workgroups(entry.model))
    modes[kWorkgroupSize] =
        describe_operands(module_, std::array{Operand::of(workgroup_size_)}, constants, " x ");
  return modes;
}

}  // namespace satura::check
