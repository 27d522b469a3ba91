// Code written for spvtools::Optimizer, with two lines changed: from_spirv_tools IN.spv OUT.spv
#include <satura/spirv_tools.h>

#include <filesystem>
#include <fstream>
#include <iostream>

namespace spvtools = satura::spvtools;

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: from_spirv_tools IN.spv OUT.spv");
  std::vector<uint32_t> words(std::filesystem::file_size(argv[1]) / 4);
  std::ifstream in(argv[1], std::ios::binary);
  if (!in.read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words)))
    throw std::runtime_error("cannot read the input");

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer(
      [](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        std::cerr << (level == SPV_MSG_WARNING ? "warning: " : "error: ") << message << "\n";
      });
  optimizer.RegisterPerformancePasses().RegisterPass(spvtools::CreateCompactIdsPass());
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  if (!optimizer.Run(words.data(), words.size(), &words, options)) return 1;

  std::ofstream out(argv[2], std::ios::binary);
  out.write(reinterpret_cast<const char*>(words.data()), 4 * std::ssize(words));
  if (!out.flush()) throw std::runtime_error("cannot write the output");
  return 0;
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << "\n";
  return 1;
}
