// Finds the places that are cheaper in memory than as values.
//
// A place takes a phi at the end of each construct that writes it, and each phi an argument for every edge.
// So N locals that are each written in one of N cases take N * N arguments, where N stores did before.
#pragma once

#include <span>
#include <vector>

#include "passes/walk/locals.h"

namespace satura {

// Those with many more phi arguments than accesses, if together they pass the function's budget. It is all of
// them or none, or each walk would spend the budget again. `writes` are in order.
std::vector<PlaceId> find_costly_places(const Body& body, const Table<PlaceId, Place>& places,
                                        std::span<const Write> writes);

}  // namespace satura
