#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace satura::tool {

// Calls `work(i)` for each i below `count`, in that order of starting. Zero threads are one for each core.
template <class Work>
void for_each_in_parallel(size_t count, unsigned threads, Work work) {
  std::atomic<size_t> next = 0;
  const auto take_turns = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  const size_t wanted = std::min<size_t>(threads != 0 ? threads : std::thread::hardware_concurrency(), count);
  std::vector<std::future<void>> others;
  while (others.size() + 1 < wanted) others.push_back(std::async(std::launch::async, take_turns));
  take_turns();
  for (std::future<void>& other : others) other.get();
}

}  // namespace satura::tool
