#include "tests/numerics/idioms.h"

#include <bit>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/edit/operand_walk.h"
#include "spirv/edit/trim_capabilities.h"
#include "support/error.h"
#include "support/format.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

constexpr size_t kInputCount = 16;

constexpr const char* kPreamble = R"(#version 450
#extension GL_GOOGLE_cpp_style_line_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#ifdef GL_FRAGMENT_SHADER
layout(std430, binding = 0) readonly buffer Data { float v[16]; };
layout(location = 0) out float r[8];
#else
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { float v[16]; float r[16]; };
#endif
const float PI = 3.14159265;
vec2 in2(int i) { return vec2(v[i], v[i + 1]); }
vec3 in3(int i) { return vec3(v[i], v[i + 1], v[i + 2]); }
vec4 in4(int i) { return vec4(v[i], v[i + 1], v[i + 2], v[i + 3]); }
void put(vec2 a) { r[0] = a.x; r[1] = a.y; }
void put(vec3 a) { r[0] = a.x; r[1] = a.y; r[2] = a.z; }
void put(vec4 a) { r[0] = a.x; r[1] = a.y; r[2] = a.z; r[3] = a.w; }
)";

CriticalInputs parse_inputs(const std::string& text) {
  CriticalInputs critical;
  std::vector<float>* numbers = &critical.v;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word == "->") {
      numbers = &critical.r;
      continue;
    }
    char* end = nullptr;
    numbers->push_back(std::strtof(word.c_str(), &end));
    if (*end != '\0') fail<std::runtime_error>("'{}' is no number, in the inputs{}", word, text);
  }
  if (critical.v.size() > kInputCount) fail<std::runtime_error>("too many inputs:{}", text);
  return critical;
}

// Appends the idioms of a file, named after their functions and without words.
void parse_idioms(const std::string& text, std::vector<Idiom>& found) {
  Idiom idiom;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("// Inputs:")) {
      idiom.critical.push_back(parse_inputs(line.substr(line.find(':') + 1)));
    } else if (line == "// Precision: exact") {
      idiom.precision = IdiomPrecision::exact;
    } else if (line == "// Precision: half") {
      idiom.precision = IdiomPrecision::half;
    } else if (line.starts_with("// Precision:")) {
      fail<std::runtime_error>("unknown precision: {}", line);
    } else if (line.starts_with("void ") && line.find("() {") == line.find('(')) {
      idiom.name = line.substr(5, line.find('(') - 5);
      if (idiom.critical.empty()) fail<std::runtime_error>("the idiom {} has no inputs", idiom.name);
      found.push_back(std::exchange(idiom, {}));
    }
  }
}

// Cuts a module for each idiom out of the one that holds all, since a run of glslang takes 0.2 s to start.
class Splitter {
 public:
  explicit Splitter(std::span<const uint32_t> words)
      : header_(words.begin(), words.begin() + 5), module_(words), walk_(module_) {
    uint32_t function = 0;
    for (size_t i = 0; i < module_.instructions.size(); ++i) {
      const RawInstruction& inst = module_.instructions[i];
      if (inst.opcode() == spv::OpFunction) function = inst[2];
      if (inst.opcode() == spv::OpEntryPoint) main_ = inst[2];
      if (inst.opcode() == spv::OpName) ids_[inst.string_at(2)] = inst[1];
      const uint32_t owner = is_annotation(inst) ? inst[1] : OperandWalk::result_of(inst);
      parts_[function != 0 ? function : owner].push_back(i);
    }
  }

  // The function becomes the entry point. Only what it refers to is kept, and the ids are made dense.
  std::vector<uint32_t> module_of(const std::string& function) const {
    const uint32_t entry = ids_.at(function + "(");
    std::map<uint32_t, uint32_t> new_ids;
    std::map<size_t, std::vector<uint32_t>> kept;
    for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
      const auto parts = parts_.find(pending.back());
      pending.pop_back();
      if (parts == parts_.end()) continue;
      for (const size_t index : parts->second) {
        const RawInstruction& inst = module_.instructions[index];
        std::vector<uint32_t>& words = kept[index];
        words.assign(inst.words.begin(), inst.words.end());
        const auto renumber = [&](size_t position) {
          const uint32_t id = inst[position] == main_ ? entry : inst[position];
          const auto [place, is_new] = new_ids.try_emplace(id, static_cast<uint32_t>(new_ids.size() + 1));
          if (is_new) pending.push_back(id);
          words[position] = place->second;
        };
        walk_.visit(inst, {.id = renumber, .enumerant = [](std::string_view, uint32_t) {}});
      }
    }
    std::vector<uint32_t> words = header_;
    words[3] = static_cast<uint32_t>(new_ids.size() + 1);
    for (const auto& [index, inst] : kept) words.insert(words.end(), inst.begin(), inst.end());
    return trim_capabilities(words);
  }

 private:
  static bool is_annotation(const RawInstruction& inst) {
    return inst.opcode() == spv::OpName || inst.opcode() == spv::OpMemberName ||
           inst.opcode() == spv::OpDecorate || inst.opcode() == spv::OpMemberDecorate;
  }

  std::vector<uint32_t> header_;
  RawModule module_;
  OperandWalk walk_;
  uint32_t main_ = 0;
  std::map<std::string, uint32_t> ids_;  // By name.
  // The instructions that define and annotate each id. Those under 0 belong to every module.
  std::map<uint32_t, std::vector<size_t>> parts_;
};

std::vector<Idiom> compile_idioms() {
  const std::set<std::filesystem::path> files(
      std::filesystem::directory_iterator(source_dir() / "tests/numerics/idioms"), {});
  std::string source = kPreamble;
  std::vector<Idiom> parsed;
  for (const std::filesystem::path& file : files) {
    if (file.extension() != ".glsl") continue;
    const std::string text = read_text(file);
    parse_idioms(text, parsed);
    source += format("#line 1 \"{}\"\n{}", file.filename().string(), text);
  }
  // glslang drops the functions that nothing calls.
  source += "void main() {\n";
  for (const Idiom& idiom : parsed) source += idiom.name + "();\n";
  source += "}\n";

  const ScratchDir scratch;
  std::vector<Idiom> compiled;
  for (const std::string extension : {".comp", ".frag"}) {
    const std::string file = scratch / ("idioms" + extension);
    write_text(file, source);
    const Splitter splitter(compile_glsl(file, "vulkan1.1"));
    for (Idiom idiom : parsed) {
      idiom.words = splitter.module_of(idiom.name);
      idiom.name += extension;
      idiom.is_fragment = extension == ".frag";
      compiled.push_back(std::move(idiom));
    }
  }
  return compiled;
}

}  // namespace

const std::vector<Idiom>& idioms() {
  static const std::vector<Idiom> all = compile_idioms();
  return all;
}

check::Inputs idiom_inputs(const CriticalInputs& critical) {
  check::Inputs inputs;
  for (size_t i = 0; i < kInputCount; ++i)
    inputs.given[format("Data.v[{}]", i)] =
        i < critical.v.size() ? std::bit_cast<uint32_t>(critical.v[i]) : 0;
  return inputs;
}

}  // namespace satura::test
