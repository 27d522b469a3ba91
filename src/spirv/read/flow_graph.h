// The blocks of one function, and the place that each takes in a tree of regions.
#pragma once

#include <span>
#include <vector>

#include "spirv/read/context.h"

namespace satura {

using BlockId = Handle<struct BlockTag>;

struct Block {
  // Where the block's code goes.
  enum class Role : uint8_t {
    inlined,  // At the one branch that leads to it.
    merge,    // After its header's construct.
    continue_target,
    case_,
    join,  // After a block around its dominator's branch. No merge instruction declares it.
  };

  bool is_reached() const { return order != 0; }
  bool is_loop() const { return static_cast<bool>(continue_target); }
  const Instruction& terminator() const { return code.back(); }

  uint32_t id = 0;
  std::span<const Instruction> code;  // Without the label.
  const Instruction* merge_instruction = nullptr;
  BlockId merge, continue_target;
  SmallVector<BlockId, 2> successors;  // In operand order.

  uint32_t order = 0;  // From 1. Each block comes after its predecessors, back edges aside.
  BlockId dominator;
  uint32_t forward_edges = 0;
  Role role = Role::inlined;
  BlockId owner;                    // The block that places it, unless it is inlined.
  BlockId first_join, next_join;    // The joins that a block owns, last first.
  BlockId falls_into, fallen_from;  // Between cases.
};

using FlowGraph = Table<BlockId, Block>;

// `code` starts at the first label. Throws InvalidInput.
FlowGraph read_flow_graph(ReadContext& context, FunctionId function, std::span<const Instruction> code);

}  // namespace satura
