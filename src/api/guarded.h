// Every public call goes through `guarded`, which turns each way in which work can stop into a status.
#pragma once

#include <new>

#include "satura/optimizer.h"
#include "support/error.h"
#include "support/float_environment.h"
#include "support/invalid_options.h"
#include "support/printable.h"

namespace satura {

template <class Work>
auto catching_errors(Work work) -> decltype(work()) {
  try {
    return work();
  } catch (const InvalidInput& error) {
    return {Status::invalid_input, error.what()};
  } catch (const InvalidOptions& error) {
    return {Status::invalid_options, error.what()};
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return {Status::internal_error, format("internal error: {}", error.what())};
  }
}

template <class Work>
auto guarded(Work work) noexcept -> decltype(work()) {
  const DefaultFloatEnvironment environment;
  try {
    auto result = catching_errors(work);
    if (result.status != Status::optimized) result.message = printable_lines(result.message);
    return result;
  } catch (const std::bad_alloc&) {
    return {Status::out_of_memory, "out of memory"};  // Short enough for a string to hold in place.
  }
}

}  // namespace satura
