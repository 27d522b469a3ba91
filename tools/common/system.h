// All that the tools ask of the operating system. Failures throw std::runtime_error.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace satura::tool {

// For a process that does one short job. From then on, a signal such as Ctrl-C waits for the files that are
// being replaced, so that it leaves no temporary one.
void prepare_process();
// Once, to get fresh memory in bulk and not page by page.
void expect_to_allocate(size_t bytes);

// The arguments of `main` after the first. They, and all paths here, are UTF-8 on Windows.
std::vector<std::string> command_line(int count, char** arguments);

// Whether someone is watching standard error.
bool is_error_terminal();

// The path "-" is standard input or standard output.
std::string read_file(const std::string& path);
// A file is replaced whole or not at all, also behind a symbolic link. It keeps its owner and mode. Pipes and
// devices are written to.
void write_file(const std::string& path, std::string_view bytes);

struct FileContents {
  std::string path;
  std::string_view bytes;
};
// Replaces none of the files until all have been written beside their places. After a failure, `current` is
// the one at fault.
void write_files(std::span<const FileContents> files, size_t& current);

// Whether both paths lead to one regular file. `input` may be "-".
bool is_same_file(const std::string& input, const std::string& output);

struct ProgramResult {
  bool succeeded = false;
  std::string output;  // Of both streams.
};

// Finds the program on the PATH, and runs it without a shell.
ProgramResult run_program(std::span<const char* const> command, std::string_view input);

}  // namespace satura::tool
