#include "tests/support/tools.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "support/error.h"

namespace satura::test {
namespace {

Finished run_or_throw(const std::vector<std::string>& command) {
  Finished finished = run_program(command);
  if (finished.status != 0) fail<std::runtime_error>("{}: {}{}", command[0], finished.out, finished.err);
  return finished;
}

}  // namespace

std::filesystem::path source_dir() { return SATURA_SOURCE_DIR; }
std::filesystem::path binary_dir() { return SATURA_BINARY_DIR; }

ScratchDir::ScratchDir() {
  std::string pattern = std::filesystem::temp_directory_path() / "satura test XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail<std::runtime_error>("cannot create {}", pattern);
  path_ = pattern;
}

ScratchDir::~ScratchDir() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::string read_text(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) fail<std::runtime_error>("cannot read {}", path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<uint32_t> read_words(const std::filesystem::path& path) {
  const std::string bytes = read_text(path);
  std::vector<uint32_t> words(bytes.size() / 4);
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

void write_text(const std::filesystem::path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  if (!(file << text).flush()) fail<std::runtime_error>("cannot write {}", path.string());
}

void write_words(const std::filesystem::path& path, std::span<const uint32_t> words) {
  write_text(path, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

Finished run_program(const std::vector<std::string>& command) {
  const ScratchDir scratch;
  const std::string out = scratch / "out";
  const std::string err = scratch / "err";
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail<std::runtime_error>("cannot run {}: {}", command[0], std::strerror(error));

  int status = 0;
  waitpid(child, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_text(out), read_text(err)};
}

std::vector<uint32_t> assemble(std::string_view text, std::string_view environment) {
  const ScratchDir scratch;
  write_text(scratch / "in.spvasm", text);
  run_or_throw({SATURA_SPIRV_AS, "--target-env", std::string(environment), scratch / "in.spvasm", "-o",
                scratch / "out.spv"});
  return read_words(scratch / "out.spv");
}

std::vector<uint32_t> compile_glsl(const std::filesystem::path& file, std::string_view environment,
                                   const std::vector<std::string>& flags) {
  const ScratchDir scratch;
  const std::string target =
      environment.starts_with("spv") ? format("spirv{}", environment.substr(3)) : std::string(environment);
  std::vector<std::string> command{SATURA_GLSLANG, "-V", "--target-env",     target,
                                   file,           "-o", scratch / "out.spv"};
  command.insert(command.end(), flags.begin(), flags.end());
  run_or_throw(command);
  return read_words(scratch / "out.spv");
}

std::string disassemble(std::span<const uint32_t> words) {
  const ScratchDir scratch;
  write_words(scratch / "in.spv", words);
  return run_or_throw({SATURA_SPIRV_DIS, "--no-header", "--no-indent", scratch / "in.spv"}).out;
}

std::string validation_errors(std::span<const uint32_t> words, std::string_view environment,
                              const std::vector<std::string>& flags) {
  const ScratchDir scratch;
  write_words(scratch / "in.spv", words);
  std::vector<std::string> command{SATURA_SPIRV_VAL, "--target-env", std::string(environment),
                                   scratch / "in.spv"};
  command.insert(command.end(), flags.begin(), flags.end());
  const Finished finished = run_program(command);
  return finished.status == 0 ? "" : format("status {}: {}{}", finished.status, finished.out, finished.err);
}

int khronos_tools_year() {
  static const int year = [] {
    const std::string banner = run_or_throw({SATURA_SPIRV_VAL, "--version"}).out;
    return std::stoi(banner.substr(banner.find("20")));
  }();
  return year;
}

}  // namespace satura::test
