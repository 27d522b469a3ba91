// Files and other programs, for tests.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace satura::test {

std::filesystem::path source_dir();
std::filesystem::path binary_dir();

// A fresh folder that goes with its owner. Its path holds a space.
class ScratchDir {
 public:
  ScratchDir();
  ScratchDir(const ScratchDir&) = delete;
  ScratchDir& operator=(const ScratchDir&) = delete;
  ~ScratchDir();

  const std::filesystem::path& path() const { return path_; }
  std::string operator/(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_text(const std::filesystem::path& path);
std::vector<uint32_t> read_words(const std::filesystem::path& path);
void write_text(const std::filesystem::path& path, std::string_view text);
void write_words(const std::filesystem::path& path, std::span<const uint32_t> words);

struct Finished {
  int status = 0;  // 128 and the signal's number, if one ended the program.
  std::string out, err;
};

// Runs a program, without a shell.
Finished run_program(const std::vector<std::string>& command);

// The Khronos tools. An environment is spelled as spirv-val has it: "vulkan1.1", "spv1.4".
// The first three throw std::runtime_error with the tool's complaint.
constexpr std::string_view kDefaultEnvironment = "vulkan1.3";
std::vector<uint32_t> assemble(std::string_view text, std::string_view environment = kDefaultEnvironment);
// The file's extension names the stage.
std::vector<uint32_t> compile_glsl(const std::filesystem::path& file,
                                   std::string_view environment = kDefaultEnvironment,
                                   const std::vector<std::string>& flags = {});
std::string disassemble(std::span<const uint32_t> words);
// Empty if the module is valid.
std::string validation_errors(std::span<const uint32_t> words,
                              std::string_view environment = kDefaultEnvironment,
                              const std::vector<std::string>& flags = {});
// The year of the SPIRV-Tools release.
int khronos_tools_year();

}  // namespace satura::test
