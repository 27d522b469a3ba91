#include "isa_stats/module.h"

#include <cstring>
#include <fstream>

#include "isa_stats/errors.h"

namespace satura::isa {
namespace {

constexpr size_t kHeaderWords = 5;

Words readWords(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw Refused("cannot read " + path);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  if (bytes.size() % 4 || bytes.size() < 4 * kHeaderWords) throw Refused("not a SPIR-V module");
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] != spv::MagicNumber) throw Refused("not a SPIR-V module");
  return words;
}

Inst decodeInst(const uint32_t* word, uint32_t length) {
  const uint32_t* end = word + length;
  Inst inst{spv::Op(*word++ & spv::OpCodeMask)};
  bool hasId = false, hasType = false;
  spv::HasResultAndType(inst.op, &hasId, &hasType);
  if (length < 1u + hasId + hasType) throw Refused("truncated instruction");
  if (hasType) inst.type = *word++;
  if (hasId) inst.id = *word++;
  inst.args.assign(word, end);
  return inst;
}

bool startsGlobals(const Inst& inst) {
  if (inst.op == spv::OpTypeForwardPointer) return true;
  return inst.id && inst.op != spv::OpString && inst.op != spv::OpExtInstImport &&
         inst.op != spv::OpDecorationGroup;
}

}  // namespace

Module Module::load(const std::string& path) {
  const Words words = readWords(path);
  Module module{.version = words[1], .bound = words[3]};
  std::vector<Inst>* section = &module.preamble;
  for (size_t at = kHeaderWords; at < words.size();) {
    const uint32_t length = words[at] >> spv::WordCountShift;
    if (!length || at + length > words.size()) throw Refused("truncated instruction");
    Inst inst = decodeInst(&words[at], length);
    if (section == &module.preamble && startsGlobals(inst)) section = &module.globals;
    if (inst.op == spv::OpFunction) section = &module.code;
    section->push_back(std::move(inst));
    at += length;
  }
  return module;
}

Words Module::serialize() const {
  Words words{spv::MagicNumber, version, 0, bound, 0};
  for (const auto* section : {&preamble, &globals, &code}) {
    for (const Inst& inst : *section) {
      const uint32_t length = 1 + (inst.type != 0) + (inst.id != 0) + inst.args.size();
      words.push_back(length << spv::WordCountShift | inst.op);
      if (inst.type) words.push_back(inst.type);
      if (inst.id) words.push_back(inst.id);
      words.insert(words.end(), inst.args.begin(), inst.args.end());
    }
  }
  return words;
}

Id Module::intern(spv::Op op, Id type, const Words& args) {
  for (const Inst& inst : globals)
    if (inst.op == op && inst.type == type && inst.args == args) return inst.id;
  globals.push_back({op, type, newId(), args});
  return globals.back().id;
}

Id Module::emit(spv::Op op, Id type, Words args) {
  code.push_back({op, type, newId(), std::move(args)});
  return code.back().id;
}

std::string decodeString(const Words& words, size_t first) {
  if (first >= words.size()) return {};
  const char* text = reinterpret_cast<const char*>(&words[first]);
  return {text, strnlen(text, 4 * (words.size() - first))};
}

Words encodeString(const std::string& text) {
  Words words(text.size() / 4 + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

}  // namespace satura::isa
