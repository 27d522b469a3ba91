// Target environments, as spirv-opt spells them. All that satura takes from one is its newest SPIR-V version.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace satura {

// Throws InvalidOptions for an unknown name, and InvalidInput for a module that is too new. The empty name
// takes any module.
void check_target_env(std::string_view name, std::span<const uint32_t> words = {});

}  // namespace satura
