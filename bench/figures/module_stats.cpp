// module-stats size MODULE...       Instructions in functions, words, and the cost model's machine
// instructions. module-stats carve FILE FOLDER    Saves the shader modules that lie inside any file, such as
// a library.
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <set>
#include <spirv/unified1/spirv.hpp>

#include "common/module_file.h"
#include "common/system.h"
#include "egraph/saturate.h"
#include "satura/optimizer.h"
#include "spirv/reader.h"
#include "support/format.h"

namespace satura::tool {
namespace {

constexpr size_t kHeaderWords = 5;

// Dropping debug information must win nothing.
void print_size(const std::string& path) {
  const std::vector<uint32_t> words = to_words(read_file(path));
  Module module = read_spirv(words);
  size_t instructions = 0;
  size_t size = kHeaderWords;
  bool is_in_functions = false;
  std::set<uint32_t> debug_sets;
  for (size_t at = kHeaderWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
    const std::span inst = std::span(words).subspan(at, words[at] >> spv::WordCountShift);
    const uint32_t opcode = inst[0] & spv::OpCodeMask;
    is_in_functions |= opcode == spv::OpFunction;
    if (opcode == spv::OpExtInstImport && to_bytes(inst.subspan(2)).starts_with("NonSemantic."))
      debug_sets.insert(inst[1]);
    const bool is_debug = (opcode >= spv::OpSourceContinued && opcode <= spv::OpLine) ||
                          opcode == spv::OpNoLine || opcode == spv::OpModuleProcessed ||
                          (opcode == spv::OpExtInst && debug_sets.contains(inst[3]));
    instructions += is_in_functions && !is_debug ? 1 : 0;
    size += is_debug ? 0 : inst.size();
  }
  double cost = 0;
  for (const FunctionId id : module.functions.keys()) cost += estimate_cost(module, id).machine;
  std::puts(format("{}\t{}\t{}", instructions, size, cost).c_str());
}

// A module has no length, so it is taken to end with the last function that another does not follow.
std::vector<uint32_t> module_at(std::string_view bytes) {
  const auto word = [&](size_t i) {
    uint32_t value = 0;
    if (4 * i + 4 <= bytes.size()) std::memcpy(&value, bytes.data() + 4 * i, 4);
    return value;
  };
  for (size_t at = kHeaderWords; word(at) >> spv::WordCountShift != 0;
       at += word(at) >> spv::WordCountShift) {
    const bool is_last = word(at) == (1U << spv::WordCountShift | spv::OpFunctionEnd) &&
                         word(at + 1) != (5U << spv::WordCountShift | spv::OpFunction);
    if (is_last) return to_words(bytes.substr(0, 4 * at + 4));
  }
  return {};
}

void carve(const std::filesystem::path& file, const std::filesystem::path& folder) {
  constexpr std::string_view kMagic = "\x03\x02\x23\x07";
  const std::string bytes = read_file(file);
  for (size_t at = bytes.find(kMagic); at != std::string::npos; at = bytes.find(kMagic, at + 1)) {
    const std::vector<uint32_t> words = module_at(std::string_view(bytes).substr(at));
    if (optimize(words, {.level = Level::none}).status != Status::optimized) continue;
    // Packages hold many copies of one module, which then share a name.
    write_file(folder / format("{:016x}.spv", std::hash<std::string_view>()(to_bytes(words))),
               to_bytes(words));
  }
}

}  // namespace
}  // namespace satura::tool

int main(int argc, char** argv) {
  using namespace satura::tool;
  const std::vector<std::string> words(argv + 1, argv + argc);
  std::string place;
  try {
    if (words.size() == 3 && words[0] == "carve") {
      carve(place = words[1], words[2]);
    } else if (words.size() > 1 && words[0] == "size") {
      for (const std::string& path : std::span(words).subspan(1)) print_size(place = path);
    } else {
      throw std::runtime_error("usage: module-stats size MODULE... | module-stats carve FILE FOLDER");
    }
  } catch (const std::exception& error) {
    return report_failure(place, error);
  }
}
