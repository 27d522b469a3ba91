#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/system.h"
#include "support/error.h"

#ifdef __GLIBC__
#include <malloc.h>
#else
extern char** environ;
#endif

namespace satura::tool {
namespace {

using FileStatus = struct stat;

[[noreturn]] void fail_to(std::string_view action, int code = errno) {
  fail<std::runtime_error>("cannot {}: {}", action, std::strerror(code));
}

class Descriptor {
 public:
  Descriptor(int number, std::string_view purpose) : number_(number) {
    if (number < 0) fail_to(purpose);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }
  // Network file systems report a failed write only here.
  void finish_writing() {
    if (close(std::exchange(number_, -1)) != 0) fail_to("write");
  }

 private:
  int number_;
};

std::string read_all(int descriptor) {
  constexpr size_t kPipeCapacity = 1 << 16;
  FileStatus status{};
  const bool has_size = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
  // The spare byte lets the end of the file show without growing the buffer.
  std::string bytes(has_size ? static_cast<size_t>(status.st_size) + 1 : kPipeCapacity, '\0');
  size_t size = 0;
  while (true) {
    if (size == bytes.size()) bytes.resize(2 * size);
    const ssize_t count = read(descriptor, &bytes[size], bytes.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail_to("read");
    if (count > 0) size += static_cast<size_t>(count);
  }
  bytes.resize(size);
  return bytes;
}

void write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) fail_to("write");
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
}

void write_in_place(const std::string& path, std::string_view bytes) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), "write");
  write_all(file.number(), bytes);
  file.finish_writing();
}

// The file that a chain of links ends at, which need not exist. None if the chain leads through /proc, as
// that of /dev/stdout does: such a link stands for an open file, whatever it is now called.
std::optional<std::string> follow_links(std::filesystem::path path) {
  std::error_code no_link;
  for (auto next = read_symlink(path, no_link); !no_link; next = read_symlink(path, no_link)) {
    const std::filesystem::path folder = canonical(absolute(path).parent_path());
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / next;
  }
  return path;
}

struct Target {
  std::string path;  // Behind any links.
  std::optional<FileStatus> old;
};

// None for what cannot be replaced, such as a pipe.
std::optional<Target> find_target(const std::string& path) {
  FileStatus old{};
  bool exists = lstat(path.c_str(), &old) == 0;
  const bool is_link = exists && S_ISLNK(old.st_mode);
  if (is_link) exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_to("write");
  const std::optional<std::string> real = is_link ? follow_links(path) : path;
  if (!real || (exists && !S_ISREG(old.st_mode))) return std::nullopt;
  if (exists && access(path.c_str(), W_OK) != 0) fail_to("write");
  return Target{*real, exists ? std::optional(old) : std::nullopt};
}

// How many threads are replacing a file, and the signal that waits for them.
std::atomic<int> replacements = 0, deferred_signal = 0;

void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  kill(getpid(), signal);
}

void defer_or_die(int signal) {
  deferred_signal = signal;
  if (replacements == 0) die_of(signal);
}

// While one lives, a signal does not end the process. Blocking signals would not do: other threads take them.
class SignalDelay {
 public:
  SignalDelay() {
    ++replacements;
    if (deferred_signal == 0) return;
    // The process is ending, so nothing new may start.
    release();
    while (true) pause();
  }
  SignalDelay(const SignalDelay&) = delete;
  SignalDelay& operator=(const SignalDelay&) = delete;
  ~SignalDelay() { release(); }

 private:
  static void release() {
    if (--replacements == 0 && deferred_signal != 0) die_of(deferred_signal);
  }
};

void overwrite(const std::string& path, std::string_view bytes) {
  Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC), "write");
  write_all(file.number(), bytes);
  if (ftruncate(file.number(), static_cast<off_t>(bytes.size())) != 0) fail_to("write");
  file.finish_writing();
}

// A file's next contents, ready to take its place. Renaming is atomic only within one file system, so the new
// file starts beside the old. It needs a SignalDelay.
class Draft {
 public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!draft_.empty()) unlink(draft_.c_str());
  }

  void write(const Target& target, std::string_view bytes) {
    path_ = target.path;
    bytes_ = bytes;
    const std::string folder = path_.substr(0, path_.rfind('/') + 1);
    std::string name;
    int number = -1;
    for (int attempt = 0; attempt == 0 || (number < 0 && errno == EEXIST); ++attempt) {
      // Not `format`, whose code a run would have to map in for this alone.
      name = folder + ".satura-" + std::to_string(getpid()) + "-" + std::to_string(attempt) + ".tmp";
      number = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, target.old ? 0600 : 0666);
    }
    Descriptor file(number, "write");
    draft_ = std::move(name);
    write_all(file.number(), bytes);
    keeps_owner_ = !target.old || fchown(file.number(), target.old->st_uid, target.old->st_gid) == 0;
    // Some file systems have no modes, and that is no reason to fail.
    if (target.old && keeps_owner_) fchmod(file.number(), target.old->st_mode & 07777);
    file.finish_writing();
  }

  void commit() {
    if (draft_.empty()) return;
    if (!keeps_owner_) {
      // Only root can give a file away, so another user's is written over. The draft has shown that it fits.
      unlink(std::exchange(draft_, {}).c_str());
      return overwrite(path_, bytes_);
    }
    if (rename(draft_.c_str(), path_.c_str()) != 0) fail_to("write");
    draft_.clear();
  }

 private:
  std::string path_, draft_;
  std::string_view bytes_;
  bool keeps_owner_ = true;
};

struct CloseStream {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};

std::unique_ptr<std::FILE, CloseStream> temporary_file() {
  std::unique_ptr<std::FILE, CloseStream> stream(std::tmpfile());
  if (!stream) fail_to("create a temporary file");
  return stream;
}

}  // namespace

void prepare_process() {
  // A file size limit then fails the write, so that it is reported and cleaned up.
  std::signal(SIGXFSZ, SIG_IGN);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE}) {
    // What `nohup` or a shell has turned off stays off.
    if (std::signal(signal, defer_or_die) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
#ifdef __GLIBC__
  // Fresh pages cost more than all else in malloc, so one heap serves every size and never shrinks.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
  mallopt(M_TOP_PAD, 4 << 20);
#endif
}

void expect_to_allocate([[maybe_unused]] size_t bytes) {
#if defined(__GLIBC__) && defined(MADV_POPULATE_WRITE)
  constexpr uintptr_t kPage = 4 << 10, kHugePage = 2 << 20;
  // Clearing a huge page takes as long as faulting in a hundred small ones.
  const bool is_large = bytes > 100 * kPage;
  const size_t size = is_large ? 8 * kHugePage : bytes;
  void* volatile block = std::malloc(size);
  char* const start = static_cast<char*>(block);
  const size_t gap = -reinterpret_cast<uintptr_t>(start) % (is_large ? kHugePage : kPage);
  if (start != nullptr && size > gap)
    madvise(start + gap, size - gap, is_large ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
  std::free(start);
  // The heap goes on from the huge page. What lies before it is never touched.
  [[maybe_unused]] static void* volatile skipped = is_large ? std::malloc(gap) : nullptr;
#endif
}

std::vector<std::string> command_line(int count, char** arguments) {
  return {arguments + (count > 0 ? 1 : 0), arguments + count};
}

bool is_error_terminal() { return isatty(STDERR_FILENO) != 0; }

std::string read_file(const std::string& path) {
  if (path == "-") return read_all(STDIN_FILENO);
  return read_all(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC), "read").number());
}

void write_file(const std::string& path, std::string_view bytes) {
  if (path == "-") return write_all(STDOUT_FILENO, bytes);
  size_t current = 0;
  write_files(std::array{FileContents{path, bytes}}, current);
}

void write_files(std::span<const FileContents> files, size_t& current) {
  std::vector<std::optional<Target>> targets;
  for (current = 0; current < files.size(); ++current) targets.push_back(find_target(files[current].path));
  // A pipe may block, so no signal waits for it.
  for (current = 0; current < files.size(); ++current) {
    if (!targets[current]) write_in_place(files[current].path, files[current].bytes);
  }
  const SignalDelay delay;
  std::vector<Draft> drafts(files.size());
  for (current = 0; current < files.size(); ++current) {
    if (const std::optional<Target>& target = targets[current])
      drafts[current].write(*target, files[current].bytes);
  }
  for (current = 0; current < files.size(); ++current) drafts[current].commit();
}

bool is_same_file(const std::string& input, const std::string& output) {
  FileStatus first{}, second{};
  if ((input == "-" ? fstat(STDIN_FILENO, &first) : stat(input.c_str(), &first)) != 0) return false;
  return S_ISREG(first.st_mode) && stat(output.c_str(), &second) == 0 && first.st_dev == second.st_dev &&
         first.st_ino == second.st_ino;
}

// Files stand in for pipes, so that neither side can block the other.
ProgramResult run_program(std::span<const char* const> command, std::string_view input) {
  const auto in = temporary_file();
  const auto out = temporary_file();
  write_all(fileno(in.get()), input);
  lseek(fileno(in.get()), 0, SEEK_SET);
  std::vector<const char*> arguments(command.begin(), command.end());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(in.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(out.get()), STDERR_FILENO);
  pid_t child = 0;
#ifdef __EMSCRIPTEN__
  const int error = ENOSYS;
#else
  const int error =
      posix_spawnp(&child, command[0], &actions, nullptr, const_cast<char**>(arguments.data()), environ);
#endif
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to(format("run {}", command[0]), error);

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) fail_to(format("wait for {}", command[0]));
  }
  if (WIFSIGNALED(status)) fail<std::runtime_error>("{} died of signal {}", command[0], WTERMSIG(status));
  lseek(fileno(out.get()), 0, SEEK_SET);
  return {WEXITSTATUS(status) == 0, read_all(fileno(out.get()))};
}

}  // namespace satura::tool
