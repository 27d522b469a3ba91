#include "isa_stats/isolate.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstring>
#include <system_error>

#include "isa_stats/errors.h"

namespace satura::isa {
namespace {

// Every frame on the pipe is a header and a text. The last frame carries the job's status.
struct FrameHeader {
  size_t size;
  bool last;
  Outcome::Status status;
};

void writeFrame(FILE* pipe, const std::string& text, bool last, Outcome::Status status) {
  const FrameHeader header{text.size(), last, status};
  fwrite(&header, sizeof header, 1, pipe);
  fwrite(text.data(), 1, text.size(), pipe);
  fflush(pipe);
}

[[noreturn]] void runChild(FILE* pipe, unsigned cpuSeconds, const std::function<void(const Send&)>& job) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit noCore{0, 0}, cpu{cpuSeconds, cpuSeconds + 2};
  setrlimit(RLIMIT_CORE, &noCore);
  setrlimit(RLIMIT_CPU, &cpu);
  alarm(10 * cpuSeconds);
  dup2(STDERR_FILENO, STDOUT_FILENO);  // Keeps a driver's chatter out of the report.
  try {
    job([&](const std::string& text) { writeFrame(pipe, text, false, Outcome::Ok); });
    writeFrame(pipe, "", true, Outcome::Ok);
  } catch (const Unsupported& error) {
    writeFrame(pipe, error.what(), true, Outcome::Unsupported);
  } catch (const std::exception& error) {
    writeFrame(pipe, error.what(), true, Outcome::Refused);
  }
  _exit(0);
}

Outcome readFrames(FILE* pipe) {
  Outcome outcome{Outcome::Crashed};
  for (FrameHeader header; fread(&header, sizeof header, 1, pipe) == 1;) {
    std::string text(header.size, 0);
    if (fread(text.data(), 1, text.size(), pipe) != text.size()) break;
    if (header.last) {
      outcome.status = header.status;
      outcome.reason = text;
    } else {
      outcome.messages.push_back(std::move(text));
    }
  }
  return outcome;
}

}  // namespace

std::string Outcome::describe() const {
  const char* names[] = {"ok", "unsupported", "refused", "crash", "timeout"};
  return names[status] + (reason.empty() ? "" : ": " + reason);
}

Outcome isolate(unsigned cpuSeconds, const std::function<void(const Send&)>& job) {
  int ends[2];
  if (pipe(ends)) throw std::system_error(errno, std::generic_category(), "pipe");
  fflush(nullptr);
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  close(ends[child ? 1 : 0]);
  if (!child) runChild(fdopen(ends[1], "w"), cpuSeconds, job);

  FILE* frames = fdopen(ends[0], "r");
  Outcome outcome = readFrames(frames);
  fclose(frames);
  int status = 0;
  waitpid(child, &status, 0);
  if (WIFSIGNALED(status)) {
    const int signal = WTERMSIG(status);
    const bool timedOut = signal == SIGXCPU || signal == SIGALRM;
    outcome.status = timedOut ? Outcome::TimedOut : Outcome::Crashed;
    outcome.reason = timedOut ? "" : strsignal(signal);
  }
  return outcome;
}

}  // namespace satura::isa
