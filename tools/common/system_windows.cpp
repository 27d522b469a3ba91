#ifdef _WIN32  // Linters read every file on every system.

#define WIN32_LEAN_AND_MEAN
#include <windows.h>
// It needs windows.h first.
#include <shellapi.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <shared_mutex>
#include <system_error>
#include <utility>

#include "common/paths.h"
#include "common/system.h"
#include "support/error.h"

namespace satura::tool {
namespace {

namespace fs = std::filesystem;

constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
constexpr size_t kChunk = 1 << 16;

[[noreturn]] void fail_to(std::string_view action, DWORD code = GetLastError()) {
  fail<std::runtime_error>("cannot {}: {}", action, std::system_category().message(static_cast<int>(code)));
}

class File {
 public:
  File(HANDLE handle, std::string_view purpose) : handle_(handle) {
    if (handle == INVALID_HANDLE_VALUE) fail_to(purpose);
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (handle_ != INVALID_HANDLE_VALUE) CloseHandle(handle_);
  }

  HANDLE handle() const { return handle_; }
  void finish_writing() {
    if (!CloseHandle(std::exchange(handle_, INVALID_HANDLE_VALUE))) fail_to("write");
  }

 private:
  HANDLE handle_;
};

HANDLE open(const fs::path& path, DWORD access, DWORD disposition) {
  return CreateFileW(path.c_str(), access, kShareAll, nullptr, disposition, FILE_ATTRIBUTE_NORMAL, nullptr);
}

// Handles, unlike the C library's streams, never translate line ends.
std::string read_all(HANDLE file) {
  std::string bytes;
  for (DWORD count = 1; count > 0;) {
    const size_t size = bytes.size();
    bytes.resize(size + kChunk);
    // A pipe ends with an error.
    if (!ReadFile(file, &bytes[size], kChunk, &count, nullptr) && GetLastError() != ERROR_BROKEN_PIPE)
      fail_to("read");
    bytes.resize(size + count);
  }
  return bytes;
}

void write_all(HANDLE file, std::string_view bytes) {
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (!WriteFile(file, bytes.data(), static_cast<DWORD>(std::min(bytes.size(), kChunk)), &count, nullptr))
      fail_to("write");
  }
}

// Where an open file really is, behind any links.
fs::path final_path(HANDLE file) {
  std::wstring path(GetFinalPathNameByHandleW(file, nullptr, 0, 0), L'\0');
  path.resize(GetFinalPathNameByHandleW(file, path.data(), static_cast<DWORD>(path.size()), 0));
  return path;
}

// Creates a file with a new name in the folder.
HANDLE create_draft(const fs::path& folder, fs::path& draft, DWORD flags, SECURITY_ATTRIBUTES* security) {
  for (int attempt = 0;; ++attempt) {
    draft = folder / format(".satura-{}-{}.tmp", GetCurrentThreadId(), attempt);
    const HANDLE file = CreateFileW(draft.c_str(), GENERIC_READ | GENERIC_WRITE, kShareAll, security,
                                    CREATE_NEW, flags, nullptr);
    if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_FILE_EXISTS) return file;
  }
}

// Each thread that is replacing a file shares it. Windows calls `on_interrupt` on a thread of its own, and
// ends the process when that returns.
std::shared_mutex replacements;

BOOL WINAPI on_interrupt(DWORD /*event*/) {
  replacements.lock();
  return FALSE;
}

// Some file systems have neither, and that is no reason to fail.
void copy_owner_and_rights(const fs::path& from, const fs::path& to) {
  for (const SECURITY_INFORMATION part : {OWNER_SECURITY_INFORMATION, DACL_SECURITY_INFORMATION}) {
    DWORD size = 0;
    GetFileSecurityW(from.c_str(), part, nullptr, 0, &size);
    std::string descriptor(size, '\0');
    if (GetFileSecurityW(from.c_str(), part, descriptor.data(), size, &size))
      SetFileSecurityW(to.c_str(), part, descriptor.data());
  }
}

std::optional<std::array<DWORD, 3>> identify(HANDLE file) {
  BY_HANDLE_FILE_INFORMATION about{};
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &about)) return std::nullopt;
  return std::array{about.dwVolumeSerialNumber, about.nFileIndexHigh, about.nFileIndexLow};
}

std::optional<std::array<DWORD, 3>> identify(const std::string& path) {
  const HANDLE handle = open(path_of(path), 0, OPEN_EXISTING);
  return handle == INVALID_HANDLE_VALUE ? std::nullopt : identify(File(handle, "read").handle());
}

// A file's next contents, ready to take its place.
class Draft {
 public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!draft_.empty()) DeleteFileW(draft_.c_str());
  }

  void write(const fs::path& path, std::string_view bytes) {
    path_ = path;
    fs::path name;
    File file(create_draft(path.parent_path(), name, FILE_ATTRIBUTE_NORMAL, nullptr), "write");
    draft_ = std::move(name);
    write_all(file.handle(), bytes);
    file.finish_writing();
    copy_owner_and_rights(path, draft_);
  }

  void commit() {
    if (!draft_.empty() && !MoveFileExW(draft_.c_str(), path_.c_str(), MOVEFILE_REPLACE_EXISTING))
      fail_to("write");
    draft_.clear();
  }

 private:
  fs::path path_, draft_;
};

// Returns the file to replace, behind any links. What is not a file, such as a pipe, gets the bytes at once.
fs::path find_target_or_write(const FileContents& file) {
  fs::path target = path_of(file.path);
  const HANDLE handle = open(target, GENERIC_WRITE, OPEN_EXISTING);
  if (handle == INVALID_HANDLE_VALUE && GetLastError() == ERROR_FILE_NOT_FOUND) return target;
  const File old(handle, "write");
  if (GetFileType(handle) != FILE_TYPE_DISK) {
    write_all(handle, file.bytes);
    return {};
  }
  // Some file systems cannot tell.
  const fs::path real = final_path(handle);
  return real.empty() ? target : real;
}

// A child may inherit it.
File temporary_file() {
  SECURITY_ATTRIBUTES security{sizeof security, nullptr, TRUE};
  fs::path draft;
  return {create_draft(fs::temp_directory_path(), draft, FILE_FLAG_DELETE_ON_CLOSE, &security),
          "create a temporary file"};
}

}  // namespace

void prepare_process() { SetConsoleCtrlHandler(on_interrupt, TRUE); }

void expect_to_allocate(size_t /*bytes*/) {}

std::vector<std::string> command_line(int /*count*/, char** /*arguments*/) {
  // Those of `main` have lost whatever the code page cannot spell.
  int count = 0;
  wchar_t** wide = CommandLineToArgvW(GetCommandLineW(), &count);
  if (wide == nullptr) fail_to("read the command line");
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(text_of(wide[i]));
  LocalFree(wide);
  return arguments;
}

bool is_error_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

std::string read_file(const std::string& path) {
  if (path == "-") return read_all(GetStdHandle(STD_INPUT_HANDLE));
  const fs::path source = path_of(path);
  return read_all(File(open(source, GENERIC_READ, OPEN_EXISTING), "read").handle());
}

void write_file(const std::string& path, std::string_view bytes) {
  if (path == "-") return write_all(GetStdHandle(STD_OUTPUT_HANDLE), bytes);
  size_t current = 0;
  write_files(std::array{FileContents{path, bytes}}, current);
}

void write_files(std::span<const FileContents> files, size_t& current) {
  std::vector<fs::path> targets;
  for (current = 0; current < files.size(); ++current)
    targets.push_back(find_target_or_write(files[current]));
  const std::shared_lock delay(replacements);
  std::vector<Draft> drafts(files.size());
  for (current = 0; current < files.size(); ++current) {
    if (!targets[current].empty()) drafts[current].write(targets[current], files[current].bytes);
  }
  for (current = 0; current < files.size(); ++current) drafts[current].commit();
}

bool is_same_file(const std::string& input, const std::string& output) {
  const auto first = input == "-" ? identify(GetStdHandle(STD_INPUT_HANDLE)) : identify(input);
  return first && first == identify(output);
}

// Files stand in for pipes, so that neither side can block the other.
ProgramResult run_program(std::span<const char* const> command, std::string_view input) {
  const File in = temporary_file();
  const File out = temporary_file();
  write_all(in.handle(), input);
  SetFilePointer(in.handle(), 0, nullptr, FILE_BEGIN);
  // The arguments are flags from satura's own tables, so none holds a quote.
  std::wstring line;
  for (const char* argument : command) line += L'"' + path_of(argument).native() + L"\" ";

  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = in.handle(),
                       .hStdOutput = out.handle(),
                       .hStdError = out.handle()};
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(nullptr, line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr, &startup, &child)) {
    const DWORD code = GetLastError();
    fail_to(format("run {}", command[0]), code);
  }
  const File process(child.hProcess, "run"), thread(child.hThread, "run");
  DWORD status = 0;
  if (WaitForSingleObject(child.hProcess, INFINITE) != WAIT_OBJECT_0 ||
      !GetExitCodeProcess(child.hProcess, &status))
    fail_to("wait for a program");
  SetFilePointer(out.handle(), 0, nullptr, FILE_BEGIN);
  return {status == 0, read_all(out.handle())};
}

}  // namespace satura::tool

#endif
