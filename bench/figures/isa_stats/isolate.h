// Runs a job in a child process, so that a driver's crash or hang costs only that job.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace satura::isa {

struct Outcome {
  enum Status { Ok, Unsupported, Refused, Crashed, TimedOut };
  Status status = Ok;
  std::string reason;
  std::vector<std::string> messages;  // All that the job sent before it ended.

  // "ok", or the status and the reason on one line.
  std::string describe() const;
};

using Send = std::function<void(const std::string&)>;

// The job gets `cpuSeconds` of processor time, so a busy machine does not change the outcome.
// A job that blocks is ended after ten times as long by the clock.
Outcome isolate(unsigned cpuSeconds, const std::function<void(const Send&)>& job);

}  // namespace satura::isa
