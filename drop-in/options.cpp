// SPIRV-Tools has setters for its options, but no getters. They are laid out as
//   bool run_validator; (the validator's options); uint32_t max_id_bound; bool preserve_bindings,
//   preserve_spec_constants;
// The validator's options grow from release to release, so the library that is loaded is asked where they
// end.
#include "options.h"

#include <cstring>
#include <spirv-tools/libspirv.hpp>

namespace satura::drop_in {
namespace {

template <typename T>
T read_at(spv_optimizer_options options, size_t offset) {
  T value;
  std::memcpy(&value, reinterpret_cast<const char*>(options) + offset, sizeof value);
  return value;
}

size_t offset_of_id_bound() {
  constexpr uint32_t kMark = 0x5a7c3e91;
  spvtools::OptimizerOptions probe;
  probe.set_max_id_bound(kMark);
  size_t offset = 0;
  while (read_at<uint32_t>(probe, offset) != kMark) offset += sizeof kMark;
  return offset;
}

}  // namespace

RunOptions read_options(spv_optimizer_options options) {
  static const size_t flags = offset_of_id_bound() + sizeof(uint32_t);
  auto* validator = reinterpret_cast<spv_validator_options>(reinterpret_cast<uint32_t*>(options) + 1);
  return {read_at<bool>(options, 0), validator, read_at<bool>(options, flags),
          read_at<bool>(options, flags + 1)};
}

}  // namespace satura::drop_in
