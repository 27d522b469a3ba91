// Numbers ids by what they stand for, so that like code is like bytes in every module and an archive of
// variants compresses well. The ids are then sparse.
#pragma once

#include <cstdint>
#include <vector>

namespace satura {

// Takes a module from the writer.
void canonicalize_ids(std::vector<uint32_t>& words);

}  // namespace satura
