#include "spirv/edit/canonical_ids.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "ir/spirv_names.h"
#include "spirv/edit/operand_walk.h"

namespace satura {
namespace {

constexpr size_t kBoundWord = 3, kHeaderWords = 5;
constexpr uint32_t kLeastRange = 1 << 14, kLargestRange = 1 << 21;
constexpr size_t kReach = 2;

uint32_t mix(uint32_t hash, uint32_t word) { return std::rotl((hash ^ word) * 0x9e3779b1U, 15); }

}  // namespace

void canonicalize_ids(std::vector<uint32_t>& words) {
  const RawModule module(words);
  const OperandWalk walk(module);
  const std::vector<RawInstruction>& code = module.instructions;
  const uint32_t bound = words[kBoundWord];
  // With no room to spare, dense ids are as good as any.
  if (2 * bound > kLargestRange) return;
  const uint32_t range = std::max(kLeastRange, std::bit_ceil(2 * bound));

  // A declaration is known by its contents. Inside a function, that would let one change reach all that
  // depends on it, so a value is known by its type and the opcodes around it.
  std::vector<uint32_t> hashes(bound), renamed(bound);
  std::vector<bool> is_taken(range);
  std::unordered_map<uint32_t, uint32_t> repeats;
  bool is_in_function = false;
  for (size_t i = 0; i < code.size(); ++i) {
    is_in_function |= code[i].opcode() == spv::OpFunction;
    const uint32_t result = OperandWalk::result_of(code[i]);
    if (result == 0) continue;
    std::vector<uint32_t> key(code[i].words.begin(), code[i].words.end());
    walk.visit(code[i], {.id = [&](size_t at) { key[at] = hashes[key[at]]; }});
    if (is_in_function) {
      key.resize(2);
      for (size_t near = i - std::min(i, kReach); near < std::min(code.size(), i + kReach + 1); ++near)
        key.push_back(code[near].words[0]);
    }
    uint32_t hash = 0;
    for (const uint32_t word : key) hash = mix(hash, word);
    hashes[result] = hash = mix(hash, repeats[hash]++);
    uint32_t id = hash % range;
    while (id == 0 || is_taken[id]) id = (id + 1) % range;
    is_taken[id] = true;
    renamed[result] = id;
  }

  size_t offset = kHeaderWords;
  for (const RawInstruction& inst : code) {
    walk.visit(inst, {.id = [&](size_t at) { words[offset + at] = renamed[inst[at]]; }});
    offset += inst.words.size();
  }
  words[kBoundWord] = range;
}

}  // namespace satura
