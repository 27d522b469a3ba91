#include "spirv/read/flow_graph.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "ir/spirv_names.h"
#include "spirv/effects.h"

namespace satura {
namespace {

using Role = Block::Role;

class GraphReader {
 public:
  GraphReader(ReadContext& context, FunctionId function) : context_(context), function_(function) {}

  FlowGraph read(std::span<const Instruction> code) {
    split(code);
    for (Block& block : blocks_) link(block, code);
    sort();
    find_dominators();
    assign_roles();
    return std::move(blocks_);
  }

 private:
  struct Jump {
    BlockId target;
    uint32_t depth = 0;  // Of the block that it starts from.
  };

  void split(std::span<const Instruction> code) {
    blocks_.reserve(std::ranges::count(code, uint32_t{spv::OpLabel}, &Instruction::opcode));
    for (size_t i = 0; i < code.size(); ++i) {
      const Instruction& label = code[i];
      if (context_.is_debug_position(label)) continue;
      context_.place = &label;
      if (label.opcode() != spv::OpLabel) fail("it stands outside a block");
      const size_t first = i + 1;
      do {
        if (++i == code.size() || code[i].opcode() == spv::OpLabel) fail("the block has no terminator");
      } while (!ends_block(code[i].opcode()));
      const BlockId block = blocks_.add({.id = label.result, .code = code.subspan(first, i + 1 - first)});
      context_.define(label.result, Definition::Kind::label, block.index).owner = function_;
    }
  }

  BlockId target(uint32_t id) {
    const Definition& entry = context_.definition(id);
    if (entry.kind != Definition::Kind::label || entry.owner != function_) {
      fail("%{} is not a block of this function", id);
    }
    if (entry.index == 0) fail("nothing may lead to a function's first block");
    return BlockId(entry.index);
  }

  void link(Block& block, std::span<const Instruction> code) {
    if (block.code.size() > 1) read_merge(block, block.code[block.code.size() - 2]);
    const Instruction& branch = block.terminator();
    context_.place = &branch;
    switch (branch.opcode()) {
      case spv::OpBranch: block.successors = {target(branch[0])}; break;
      case spv::OpBranchConditional: block.successors = {target(branch[1]), target(branch[2])}; break;
      case spv::OpSwitch: {
        const size_t step = 1 + literal_words(branch[0], code);
        if ((branch.operands.size() - 2) % step != 0) fail("its literals do not have the selector's width");
        block.successors = {target(branch[1])};
        for (size_t i = 1 + step; i < branch.operands.size(); i += step)
          block.successors.push_back(target(branch[i]));
        break;
      }
      default: break;
    }
    const bool is_switch = branch.opcode() == spv::OpSwitch;
    if (is_switch && (!block.merge || block.is_loop())) fail("a switch needs an OpSelectionMerge");
    if (block.merge && !is_switch && block.successors.size() < (block.is_loop() ? 1U : 2U)) {
      fail("it cannot follow {}", block.merge_instruction->spec->name);
    }
  }

  void read_merge(Block& block, const Instruction& inst) {
    if (inst.opcode() != spv::OpSelectionMerge && inst.opcode() != spv::OpLoopMerge) return;
    context_.place = &inst;
    block.merge_instruction = &inst;
    block.merge = target(inst[0]);
    if (inst.opcode() == spv::OpLoopMerge) block.continue_target = target(inst[1]);
    if (block.merge == block.continue_target) fail("its merge block is also its continue target");
  }

  // The selector is not read yet, so its type comes from the instruction that defines it.
  size_t literal_words(uint32_t selector, std::span<const Instruction> code) {
    if (!are_types_noted_) {
      for (const Instruction& inst : code) {
        context_.place = &inst;
        if (inst.spec->has_type) context_.definition(inst.result).declared = context_.type(inst.type);
      }
      are_types_noted_ = true;
    }
    const Type type = context_.definition(selector).declared;
    return type && context_.module().types[type].bits == 64 ? 2 : 1;
  }

  // Reverse postorder over the branches.
  void sort() {
    std::vector<std::pair<BlockId, size_t>> stack = {{BlockId(0), blocks_[BlockId(0)].successors.size()}};
    while (!stack.empty()) {
      auto& [id, left] = stack.back();
      if (left == 0) {
        sorted_.push_back(id);
        stack.pop_back();
        continue;
      }
      const BlockId next = blocks_[id].successors[--left];
      if (std::exchange(blocks_[next].order, 1) == 0)
        stack.emplace_back(next, blocks_[next].successors.size());
    }
    std::ranges::reverse(sorted_);
    uint32_t order = 0;
    for (const BlockId id : sorted_) blocks_[id].order = ++order;
  }

  // Each block has a jump to a dominator further up. Their lengths form a skew-binary list, so that the many
  // exits of one long loop find their common dominator in logarithmic time.
  void add_jump(BlockId id) {
    const BlockId parent = blocks_[id].dominator;
    if (!parent) {
      jumps_[id] = {.target = id};
      return;
    }
    const Jump first = jumps_[parent];
    const Jump second = jumps_[first.target];
    const bool are_equally_long = first.depth - second.depth == second.depth - jumps_[second.target].depth;
    jumps_[id] = {.target = are_equally_long ? second.target : parent, .depth = first.depth + 1};
  }

  BlockId common_dominator(BlockId a, BlockId b) const {
    if (jumps_[a].depth < jumps_[b].depth) std::swap(a, b);
    while (jumps_[a].depth > jumps_[b].depth)
      a = jumps_[jumps_[a].target].depth >= jumps_[b].depth ? jumps_[a].target : blocks_[a].dominator;
    while (a != b) {
      const bool can_jump = jumps_[a].target != jumps_[b].target;
      a = can_jump ? jumps_[a].target : blocks_[a].dominator;
      b = can_jump ? jumps_[b].target : blocks_[b].dominator;
    }
    return a;
  }

  // One sweep is enough where every cycle has a header. The structure walk refuses the other back edges.
  void find_dominators() {
    jumps_ = Table<BlockId, Jump>(blocks_.size());
    for (const BlockId id : sorted_) {
      add_jump(id);
      BlockId previous;
      for (const BlockId next : blocks_[id].successors) {
        Block& successor = blocks_[next];
        if (successor.order <= blocks_[id].order || std::exchange(previous, next) == next) continue;
        successor.dominator = successor.dominator ? common_dominator(successor.dominator, id) : id;
        ++successor.forward_edges;
      }
    }
  }

  void claim(BlockId id, Role role, BlockId owner) {
    Block& block = blocks_[id];
    if (block.role != Role::inlined) fail("%{} already belongs to another construct", block.id);
    if (block.is_reached() && block.order <= blocks_[owner].order)
      fail("%{} comes before its header", block.id);
    block.role = role;
    block.owner = owner;
  }

  void assign_roles() {
    for (const BlockId id : sorted_) {
      const Block& block = blocks_[id];
      context_.place = block.merge_instruction;
      if (block.merge) claim(block.merge, Role::merge, id);
      if (block.is_loop() && block.continue_target != id)
        claim(block.continue_target, Role::continue_target, id);
    }
    for (const BlockId id : sorted_) {
      if (blocks_[id].terminator().opcode() != spv::OpSwitch) continue;
      for (const BlockId next : blocks_[id].successors) {
        if (blocks_[next].role == Role::inlined && blocks_[next].dominator == id)
          claim(next, Role::case_, id);
      }
    }
    for (const BlockId id : sorted_) {
      Block& block = blocks_[id];
      if (block.role == Role::inlined && block.forward_edges > 1) {
        claim(id, Role::join, block.dominator);
        block.next_join = std::exchange(blocks_[block.dominator].first_join, id);
      }
      for (const BlockId next : block.successors) {
        const Block& successor = blocks_[next];
        const bool is_forward = successor.order > block.order;
        if (is_forward && successor.role == Role::case_ && successor.owner != id) note_fallthrough(id, next);
      }
    }
  }

  void note_fallthrough(BlockId from, BlockId into) {
    context_.place = &blocks_[from].terminator();
    Block& next = blocks_[into];
    while (blocks_[from].dominator != next.owner) from = blocks_[from].dominator;
    Block& source = blocks_[from];
    if (source.role != Role::case_ || (source.falls_into && source.falls_into != into) ||
        (next.fallen_from && next.fallen_from != from)) {
      fail("a case falls into at most one other, and is entered from at most one");
    }
    source.falls_into = into;
    next.fallen_from = from;
  }

  ReadContext& context_;
  FunctionId function_;
  FlowGraph blocks_;
  std::vector<BlockId> sorted_;
  Table<BlockId, Jump> jumps_;
  bool are_types_noted_ = false;
};

}  // namespace

FlowGraph read_flow_graph(ReadContext& context, FunctionId function, std::span<const Instruction> code) {
  return GraphReader(context, function).read(code);
}

}  // namespace satura
