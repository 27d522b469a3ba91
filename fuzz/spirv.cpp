#include <cstring>
#include <vector>

#include "checks.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

// Most changes of bytes break the lengths of instructions, so most changes here are of one whole word.
extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  const size_t count = size / 4;
  if (seed % 4 == 0 || count < 8) return LLVMFuzzerMutate(data, size, most);
  const size_t at = seed / 4 % count;
  const size_t near = (at + count - 1 - seed / 4 / count % 48 % (count - 1)) % count;
  if (seed % 4 == 1) {
    data[4 * at] = static_cast<uint8_t>(data[4 * at] + near % 9 - 4);
  } else {
    std::memcpy(data + 4 * at, data + 4 * near, 4);
  }
  return size;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace satura;
  std::vector<uint32_t> words(size / 4);
  if (words.size() < 3) return 0;
  std::memcpy(words.data(), data, std::span(words).size_bytes());
  // The generator's number means nothing to satura, so it chooses the flags.
  Options options{words[2] % 8 == 1 ? Level::size : words[2] % 8 == 2 ? Level::none : Level::saturate};
  options.out_of_ssa = words[2] % 8 == 4;
  options.legalize_hlsl = words[2] % 8 == 5;
  fuzz::optimize_or_refuse(words, options);
  return 0;
}
