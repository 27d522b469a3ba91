// Calls the library: optimize_file IN.spv OUT.spv
#include <satura/optimizer.h>

#include <filesystem>
#include <fstream>
#include <iostream>

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: optimize_file IN.spv OUT.spv");
  std::vector<uint32_t> words(std::filesystem::file_size(argv[1]) / 4);
  std::ifstream in(argv[1], std::ios::binary);
  if (!in.read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words)))
    throw std::runtime_error("cannot read the input");

  const satura::Result result = satura::optimize(words, {.level = satura::Level::saturate});
  if (!result.ok()) throw std::runtime_error(result.message);
  if (result.status == satura::Status::unchanged) std::cerr << "warning: " << result.message << "\n";

  std::ofstream out(argv[2], std::ios::binary);
  out.write(reinterpret_cast<const char*>(result.words.data()), 4 * std::ssize(result.words));
  if (!out.flush()) throw std::runtime_error("cannot write the output");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << "\n";
  return 1;
}
