// Each write runs in a child process, which is killed or gives up its rights.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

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

}  // namespace
}  // namespace satura::test
