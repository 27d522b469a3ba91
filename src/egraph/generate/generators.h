// Directed generators. Each offers a few forms that rules would reach only through a great many steps, and
// leaves it to extraction to choose. identity.h checks that each is an identity, and
// tests/egraph/generators_test.cpp that it keeps what it says.
#pragma once

#include <array>
#include <string_view>

#include "egraph/graph.h"

namespace satura {

namespace generator {

constexpr std::string_view kRegroup = "regroup", kDistribute = "distribute";
constexpr std::string_view kRegroupShared = "regroup_shared", kSharePairs = "share_pairs";
constexpr std::string_view kSplitLanes = "split_lanes", kRegroupIntegers = "regroup_integers";
constexpr std::string_view kMatrixChain = "matrix_chain", kComposeMaps = "compose_maps";
constexpr std::string_view kMergeMaps = "merge_maps", kAccumulate = "accumulate", kFormDot = "form_dot";
constexpr std::string_view kPullScale = "pull_scale";

inline constexpr std::array kAll = {kRegroup,    kDistribute,      kRegroupShared, kSharePairs,
                                    kSplitLanes, kRegroupIntegers, kMatrixChain,   kComposeMaps,
                                    kMergeMaps,  kAccumulate,      kFormDot,       kPullScale};

// What its forms keep of the value. Only `pull_scale` leaves the terms of each sum in their order.
constexpr Keeps keeps(std::string_view name) {
  return name == kRegroupIntegers ? Keeps::bits
         : name == kPullScale     ? Keeps::relative_error
                                  : Keeps::absolute_error;
}

}  // namespace generator

// (A * B) * v as A * (B * v).
void chain_matrices(Graph& graph, Value root);
// Constant matrices, dot products and scales that follow each other, as one.
void compose_constant_maps(Graph& graph, Value root);
// Sums of matrix and dot products, with fewer products or with the additions fused into them.
void regroup_linear_sum(Graph& graph, Value root);
// dot(a * s, b) as dot(a, b) * s, and the same for the other ops through which a scalar can pass.
void pull_scales(Graph& graph, Value root);

}  // namespace satura
