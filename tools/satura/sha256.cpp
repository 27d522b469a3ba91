// FIPS 180-4. The standard library has no hash that is the same on every host.
#include "satura/sha256.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "support/format.h"

namespace satura::tool {
namespace {

using State = std::array<uint32_t, 8>;
using std::rotr;

constexpr size_t kBlock = 64;
// The fractions of the square roots of the first primes, and of their cube roots.
constexpr State kFirstState = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                               0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
constexpr std::array<uint32_t, 64> kRounds = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

void absorb(State& state, std::string_view block) {
  std::array<uint32_t, kRounds.size()> words{};
  for (size_t i = 0; i < kBlock; ++i) words[i / 4] = words[i / 4] << 8 | static_cast<uint8_t>(block[i]);
  for (size_t i = kBlock / 4; i < words.size(); ++i) {
    const uint32_t old = words[i - 15], young = words[i - 2];
    words[i] = words[i - 16] + (rotr(old, 7) ^ rotr(old, 18) ^ old >> 3) + words[i - 7] +
               (rotr(young, 17) ^ rotr(young, 19) ^ young >> 10);
  }
  State work = state;
  for (size_t i = 0; i < words.size(); ++i) {
    const auto [a, b, c, d, e, f, g, h] = work;
    const uint32_t first =
        h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) + ((e & f) ^ (~e & g)) + kRounds[i] + words[i];
    const uint32_t second = (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    work = {first + second, a, b, c, d + first, e, f, g};
  }
  std::ranges::transform(state, work, state.begin(), std::plus());
}

}  // namespace

std::string sha256(std::string_view bytes) {
  State state = kFirstState;
  const size_t whole = bytes.size() / kBlock * kBlock;
  for (size_t i = 0; i < whole; i += kBlock) absorb(state, bytes.substr(i));
  std::string tail(bytes.substr(whole));
  tail += '\x80';
  tail.resize((tail.size() + sizeof(uint64_t) + kBlock - 1) / kBlock * kBlock - sizeof(uint64_t));
  for (int shift = 56; shift >= 0; shift -= 8) tail += static_cast<char>(uint64_t{8} * bytes.size() >> shift);
  for (size_t i = 0; i < tail.size(); i += kBlock) absorb(state, std::string_view(tail).substr(i));

  std::string text;
  for (const uint32_t word : state) text += format("{:08x}", word);
  return text;
}

}  // namespace satura::tool
