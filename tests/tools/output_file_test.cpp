// Each write runs in a child process, which is killed or gives up its rights.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "common/module_file.h"
#include "common/system.h"
#include "tests/support/tools.h"

namespace satura::test {
namespace {

namespace fs = std::filesystem;

class OutputFile : public testing::Test {
 protected:
  OutputFile() { write_text(path_, "old"); }

  [[noreturn]] void write_past_a_fatal_limit() const {
    const rlimit size{1024, 1024}, no_core{};
    setrlimit(RLIMIT_FSIZE, &size);
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGXFSZ, SIG_DFL);
    write_and_exit();
  }

  [[noreturn]] void write_as_a_stranger() const {
    constexpr uid_t kNobody = 65534;
    if (geteuid() == 0 && setuid(kNobody) != 0) _exit(2);
    write_and_exit();
  }

  [[noreturn]] void write_and_exit() const {
    try {
      tool::write_file(path_, std::string(4096, 'n'));
    } catch (const std::exception& error) {
      _exit(tool::report_failure(path_, error));
    }
    _exit(0);
  }

  // Several threads replace files without end, as those of `satura batch` do.
  [[noreturn]] void interrupt_writers(int signal) const {
    std::signal(signal, SIG_DFL);
    tool::prepare_process();
    for (int i = 0; i < 3; ++i) {
      std::thread([this] {
        while (true) tool::write_file(path_, std::string(kLarge, 'n'));
      }).detach();
    }
    while (fs::file_size(path_) != kLarge || count_files() == 1) std::this_thread::yield();
    kill(getpid(), signal);
    while (true) pause();
  }

  ptrdiff_t count_files() const { return std::distance(fs::directory_iterator(scratch_.path()), {}); }

  static constexpr size_t kLarge = 1 << 20;
  ScratchDir scratch_;
  std::string path_ = scratch_ / "out.spv";
};

TEST_F(OutputFile, SurvivesAKillInMidWrite) {
  EXPECT_EXIT(write_past_a_fatal_limit(), testing::KilledBySignal(SIGXFSZ), "");
  EXPECT_EQ(read_text(path_), "old");
}

TEST_F(OutputFile, SurvivesAnUnwritableFolder) {
  fs::permissions(path_, fs::perms(0666));
  fs::permissions(scratch_.path(), fs::perms(0555));
  EXPECT_EXIT(write_as_a_stranger(), testing::ExitedWithCode(1), "out.spv: cannot write: Permission denied");
  EXPECT_EQ(read_text(path_), "old");
  fs::permissions(scratch_.path(), fs::perms::owner_all);
}

TEST_F(OutputFile, AnInterruptLeavesNoTemporaryFile) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(interrupt_writers(signal), testing::KilledBySignal(signal), "");
    EXPECT_EQ(count_files(), 1);
    EXPECT_EQ(fs::file_size(path_), kLarge);
  }
}

TEST_F(OutputFile, KeepsItsOwnerAndMode) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can give a file to another user";
  const auto expect_kept = [&](size_t size) {
    struct stat status {};
    ASSERT_EQ(stat(path_.c_str(), &status), 0);
    EXPECT_EQ(std::tuple(status.st_uid, status.st_gid, status.st_mode & 07777),
              std::tuple(1234U, 5678U, 0646U));
    EXPECT_EQ(read_text(path_), std::string(size, 'n'));
    EXPECT_EQ(count_files(), 1);
  };
  ASSERT_EQ(chown(path_.c_str(), 1234, 5678), 0);
  fs::permissions(path_, fs::perms(0646));
  tool::write_file(path_, std::string(5000, 'n'));
  expect_kept(5000);

  fs::permissions(scratch_.path(), fs::perms::all);
  EXPECT_EXIT(write_as_a_stranger(), testing::ExitedWithCode(0), "");
  expect_kept(4096);
}

}  // namespace
}  // namespace satura::test
