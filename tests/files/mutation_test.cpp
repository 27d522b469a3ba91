// Damages valid modules. Whatever results must be optimized, passed through or refused: never a crash, a
// hang or an internal error.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <random>

#include "satura/optimizer.h"
#include "support/format.h"
#include "tests/files/test_file.h"
#include "tests/support/soak.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<uint32_t>;

constexpr size_t kHeaderWords = 5;
constexpr unsigned kSecondsUntilHang = 120;

// Most changes keep the instruction stream whole, so that they get past the first checks.
class Mutator {
 public:
  Mutator(const Words& module, uint64_t seed)
      : random_(seed), header_(module.begin(), module.begin() + kHeaderWords) {
    for (auto at = module.begin() + kHeaderWords; at != module.end(); at += *at >> 16)
      code_.emplace_back(at, at + (*at >> 16));
  }

  Words mutant() {
    std::vector<Words> code = code_;
    for (size_t count = 1 + below(2) * below(3); count > 0 && code.size() > 1; --count) change(code);
    Words words = header_;
    for (Words& inst : code) {
      inst[0] = static_cast<uint32_t>(inst.size()) << 16 | (inst[0] & 0xffff);
      words.insert(words.end(), inst.begin(), inst.end());
    }
    if (below(16) == 0) words[below(words.size())] ^= 1U << below(32);
    return words;
  }

 private:
  uint32_t below(size_t limit) { return static_cast<uint32_t>(random_() % limit); }

  void change(std::vector<Words>& code) {
    const auto place = code.begin() + below(code.size());
    Words& inst = *place;
    const Words other = code[below(code.size())];
    switch (below(16)) {
      case 0: code.erase(place); break;
      case 1: code.insert(place, other); break;
      case 2: std::swap(inst, code[below(code.size())]); break;
      case 3: inst[0] = other[0]; break;
      case 4: inst[0] = below(2) == 0 ? below(400) : inst[0] + below(9) - 4; break;
      case 5: inst.resize(1 + below(inst.size())); break;
      case 6: inst.push_back(other.back()); break;
      default:
        if (inst.size() > 1) change_operand(code, inst, 1 + below(inst.size() - 1));
    }
  }

  void change_operand(const std::vector<Words>& code, Words& inst, size_t i) {
    constexpr std::array<uint32_t, 8> kEdges = {0, 1, 16, 64, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff};
    switch (below(6)) {
      case 0: inst[i] = kEdges[below(kEdges.size())]; break;
      case 1: inst[i] = below(header_[3]); break;
      case 2: inst[i] += below(7) - 3; break;
      case 3: std::swap(inst[i], inst[1 + below(inst.size() - 1)]); break;
      default: inst[i] = operand_of_alike(code, inst, i);
    }
  }

  // The same operand of another instruction with this opcode often fits.
  uint32_t operand_of_alike(const std::vector<Words>& code, const Words& inst, size_t i) {
    Words found;
    for (const Words& other : code) {
      if ((other[0] & 0xffff) == (inst[0] & 0xffff) && i < other.size()) found.push_back(other[i]);
    }
    return found[below(found.size())];
  }

  std::mt19937_64 random_;
  Words header_;
  std::vector<Words> code_;
};

std::map<fs::path, Words> seed_modules() {
  std::map<fs::path, Words> seeds;
  if (const char* corpus = std::getenv("SATURA_CORPUS")) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(corpus)) {
      if (entry.path().extension() != ".spv") continue;
      const Words words = read_words(entry);
      const bool is_native = !words.empty() && words[0] == 0x07230203;
      if (is_native && optimize(words, {Level::none}).ok()) seeds[entry] = words;
    }
    return seeds;
  }
  for (const fs::path& path : test_file_paths()) {
    const TestFile file(path);
    if (!file.is_ir() && !file.needs_newer_tools()) seeds[path] = file.compile();
  }
  return seeds;
}

TEST(Mutation, DamagedModulesAreHandled) {
  const std::map<fs::path, Words> seeds = seed_modules();
  ASSERT_FALSE(seeds.empty());
  const size_t mutants_each = (is_soaking() ? 1'000'000 : 20'000) / seeds.size();
  // If the program dies, this file holds the module that killed it.
  const fs::path latest = binary_dir() / "mutant.spv";
  std::map<Status, size_t> outcomes;
  std::map<std::string, size_t> faults;
  for (const auto& [path, words] : seeds) {
    Mutator mutator(words, words.size() + static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)) * 1'000'003);
    for (size_t i = 0; i < mutants_each; ++i) {
      const Words mutant = mutator.mutant();
      fs::remove(latest);  // Truncating it instead would wait for the disk.
      write_words(latest, mutant);
      alarm(kSecondsUntilHang);
      const Result result = optimize(mutant, {static_cast<Level>(i % 3)});
      alarm(0);
      ++outcomes[result.status];
      if (result.status < Status::out_of_memory || faults[result.message]++ > 0) continue;
      const fs::path kept = binary_dir() / format("mutant-{}.spv", faults.size());
      write_words(kept, mutant);
      ADD_FAILURE() << kept << ", from " << path << ", at level " << i % 3 << ": " << result.message;
    }
  }
  fs::remove(latest);
  EXPECT_GT(outcomes[Status::optimized], mutants_each);
  EXPECT_GT(outcomes[Status::invalid_input], mutants_each);
}

}  // namespace
}  // namespace satura::test
