#include "explain/source_text.h"

#include <algorithm>
#include <sstream>

#include "ir/spirv_names.h"
#include "spirv/instruction_sets.h"
#include "support/printable.h"

namespace satura {
namespace {

constexpr uint32_t kDebugSource = 35, kDebugSourceContinued = 102;

struct File {
  std::string name, text;
};

std::vector<File> find_files(const Module& module) {
  const auto string_at = [&](const Carried& inst, size_t i) {
    const bool is_global = i < inst.operands.size() && inst.operands[i].kind == Operand::Kind::global;
    return is_global ? decode_string(module.globals[Global(inst.operands[i].word)].carried.operands) : "";
  };
  std::vector<File> files;
  for (const Carried& inst : module.preamble) {
    if (inst.opcode == spv::OpSource && inst.operands.size() > 3)
      files.push_back({string_at(inst, 2), decode_string(std::span(inst.operands).subspan(3))});
    if (inst.opcode == spv::OpSourceContinued && !files.empty())
      files.back().text += decode_string(inst.operands);
  }
  for (const Global global : module.globals.keys()) {
    const Carried& inst = module.globals[global].carried;
    if (inst.opcode != spv::OpExtInst || inst.operands.size() < 3 ||
        instruction_set_of(module, inst.operands[0]) != ExtendedSet::debug_info)
      continue;
    if (inst.operands[1].word == kDebugSource) files.push_back({string_at(inst, 2), string_at(inst, 3)});
    if (inst.operands[1].word == kDebugSourceContinued && !files.empty())
      files.back().text += string_at(inst, 2);
  }
  return files;
}

// `#line 12 "other.h"` says where the next line is.
bool follow_directive(const std::string& text, SourceLine& next) {
  std::istringstream words(text);
  char hash = 0;
  std::string directive;
  uint32_t number = 0;
  if (!(words >> hash >> directive >> number) || hash != '#' || directive != "line") return false;
  next.number = number;
  const size_t quote = text.find('"');
  if (quote != std::string::npos) next.file = printable(text.substr(quote + 1, text.rfind('"') - quote - 1));
  return true;
}

}  // namespace

std::map<SourceLine, std::string> source_text(const Module& module) {
  std::map<SourceLine, std::string> lines;
  for (const File& file : find_files(module)) {
    SourceLine line{printable(file.name), 1};
    std::istringstream stream(file.text);
    for (std::string text; std::getline(stream, text);) {
      if (follow_directive(text, line)) continue;
      std::ranges::replace(text, '\t', ' ');
      text.erase(text.find_last_not_of(" \r") + 1).erase(0, text.find_first_not_of(' '));
      if (!text.empty()) lines[line] = printable(text);
      ++line.number;
    }
  }
  return lines;
}

}  // namespace satura
