#include "spirv/read/structure.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "ir/spirv_names.h"
#include "support/bits.h"
#include "support/limits.h"

namespace satura {
namespace {

using Role = Block::Role;
using Values = SmallVector<Value>;

template <class Visit>
void for_each_phi(const Block& block, Visit visit) {
  for (const Instruction& inst : block.code) {
    if (inst.opcode() == spv::OpPhi) {
      visit(inst);
    } else if (inst.opcode() != spv::OpLine && inst.opcode() != spv::OpNoLine) {
      return;
    }
  }
}

class Structurizer {
 public:
  Structurizer(ReadContext& context, Translator& translator, const FlowGraph& graph)
      : context_(context), out_(translator), graph_(graph), state_(graph.size()) {}

  void run() {
    enter(BlockId(0), {});
    while (!steps_.empty()) {
      const Step step = steps_.back();
      steps_.pop_back();
      if (step.from) context_.place = &graph_[step.from].terminator();
      (this->*step.take)(step);
    }
  }

 private:
  // What is left to do stands on a stack, since nesting is as deep as the input likes.
  struct Step {
    void (Structurizer::*take)(const Step&);
    BlockId from, to;
    CaseLabels labels;
  };

  struct BlockState {
    Value label;  // The open construct that an exit to this block leaves.
    Value loop;   // Of a header, while its loop is open.
    uint32_t phi_hint = 0;
    bool is_entered = false;
  };

  void later(void (Structurizer::*take)(const Step&), BlockId from, BlockId to = {}, CaseLabels labels = {}) {
    steps_.push_back({take, from, to, labels});
  }

  void open(Op op, uint32_t detail = 0, std::span<const Value> args = {}) {
    if (open_.size() == kDeepestNesting)
      fail<Unsupported>("control flow is nested more than {} deep", kDeepestNesting / 2);
    open_.push_back(out_.add({.op = op, .imm = Inst::detail_imm(detail)}, args));
  }

  void end() {
    out_.add({.op = Op::end});
    open_.pop_back();
  }

  // The code of `target` will follow the construct that was just opened.
  void continue_at(BlockId target, BlockId from) {
    if (target) state_[target].label = open_.back();
    later(&Structurizer::close, from, target);
  }

  Values params_of(BlockId target) {
    Values params;
    for_each_phi(graph_[target], [&](const Instruction& phi) { params.push_back(out_.add_param(phi)); });
    return params;
  }

  Values edge_args(BlockId from, BlockId to) {
    const Instruction* const branch = context_.place;
    Values args;
    for_each_phi(graph_[to], [&](const Instruction& phi) {
      context_.place = &phi;
      args.push_back(out_.value(incoming(phi, graph_[from].id, state_[to].phi_hint)));
    });
    context_.place = branch;
    return args;
  }

  // Phis tend to list their blocks in one order, so the search starts where the last one ended.
  static uint32_t incoming(const Instruction& phi, uint32_t predecessor, uint32_t& hint) {
    const size_t pairs = phi.operands.size() / 2;
    for (size_t tried = 0; tried < pairs; ++tried) {
      const size_t pair = (hint + tried) % pairs;
      if (phi[2 * pair + 1] != predecessor) continue;
      hint = static_cast<uint32_t>(pair);
      return phi[2 * pair];
    }
    fail("it has no value for the branch from %{}", predecessor);
  }

  void enter(BlockId id, Values phi_values) {
    const Block& block = graph_[id];
    if (std::exchange(state_[id].is_entered, true))
      fail("control flow reaches %{} in no structured way", block.id);
    out_.start_block();
    if (block.is_loop()) phi_values = open_loop(id, phi_values);

    size_t phi_count = 0;
    for (const Instruction& inst : block.code.first(block.code.size() - (block.merge ? 2 : 1))) {
      context_.place = &inst;
      if (inst.opcode() != spv::OpPhi) {
        out_.translate(inst);
      } else if (phi_count < phi_values.size()) {
        out_.bind(inst, phi_values[phi_count++]);
      } else {
        fail("it is not at the start of a block that has predecessors");
      }
    }
    context_.place = &block.terminator();
    leave(id);
  }

  Values open_loop(BlockId id, const Values& first_values) {
    const Block& header = graph_[id];
    const Instruction& merge = *header.merge_instruction;
    context_.place = &merge;
    open(Op::loop, (merge[2] == 0 ? Form() : out_.form_of(merge, 2)).index, first_values);
    Values params = params_of(id);
    state_[id].loop = open_.back();
    continue_at(header.merge, id);
    if (header.continue_target != id && graph_[header.continue_target].is_reached()) {
      open(Op::block, kEndsAtContinue);
      continue_at(header.continue_target, id);
    }
    return params;
  }

  void leave(BlockId id) {
    const Block& block = graph_[id];
    BlockId merge = block.is_loop() ? BlockId() : block.merge;
    if (merge && block.first_join) {
      // The joins lie between the branch and its merge block, so that needs a label further out.
      open(Op::block);
      continue_at(std::exchange(merge, {}), id);
    }
    for (BlockId join = block.first_join; join; join = graph_[join].next_join) {
      open(Op::block);
      continue_at(join, id);
    }

    if (block.terminator().opcode() == spv::OpSwitch) return open_switch(id, merge);
    if (block.successors.empty()) return out_.terminate(block.terminator());
    const bool is_selection = block.merge && !block.is_loop();
    if (!is_selection && block.successors.front() == block.successors.back()) {
      return later(&Structurizer::branch, id, block.successors[0]);
    }

    const Value condition = out_.value(block.terminator()[0]);
    if (!is_selection && (is_label(block.successors[0]) || is_label(block.successors[1]))) {
      return exit_if(id, condition);
    }
    if (!block.merge) fail("a selection needs an OpSelectionMerge");
    const bool goes_one_way = block.successors[0] == block.successors[1];
    open(goes_one_way ? Op::block : Op::if_, is_selection ? (*block.merge_instruction)[1] : 0,
         std::span(&condition, goes_one_way ? 0 : 1));
    continue_at(merge, id);
    if (!goes_one_way) {
      later(&Structurizer::branch, id, block.successors[1]);
      later(&Structurizer::start_else, id);
    }
    later(&Structurizer::branch, id, block.successors[0]);
  }

  bool is_label(BlockId target) const { return state_[target].label && !state_[target].loop; }

  // A branch without a merge instruction: one side leaves, and the other goes on in this region.
  void exit_if(BlockId id, Value condition) {
    const auto& targets = graph_[id].successors;
    const size_t leaving =
        is_label(targets[0]) && (!is_label(targets[1]) || leaves_further(targets[0], targets[1])) ? 0 : 1;
    const Values args = edge_args(id, targets[leaving]);
    open(Op::if_, 0, std::span(&condition, 1));
    for (size_t arm = 0; arm < 2; ++arm) {
      if (arm == 1) out_.add({.op = Op::else_});
      if (arm == leaving) {
        out_.add({.op = Op::exit, .imm = state_[targets[leaving]].label.index}, args);
      } else {
        out_.add({.op = Op::exit, .imm = open_.back().index});
      }
    }
    end();
    later(&Structurizer::branch, id, targets[1 - leaving]);
  }

  bool leaves_further(BlockId a, BlockId b) const { return state_[a].label < state_[b].label; }

  void open_switch(BlockId id, BlockId merge) {
    const Block& header = graph_[id];
    const Instruction& inst = header.terminator();
    const Value selector = out_.value(inst[0]);
    const uint32_t bits = out_.type_of(selector).bits;

    // Targets keep the order of their blocks, except that a case follows the one that falls into it.
    std::vector<BlockId> targets(header.successors.begin(), header.successors.end());
    std::ranges::sort(targets);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    auto& labels = context_.module().case_labels;
    const CaseLabels first(labels.size());
    for (size_t i = 0; i < targets.size(); ++i) labels.add({});
    const auto labels_of = [&](BlockId target) {
      return first.next(static_cast<uint32_t>(std::ranges::lower_bound(targets, target) - targets.begin()));
    };
    labels[labels_of(header.successors[0])].is_default = true;
    for (size_t i = 1; i < header.successors.size(); ++i) {
      const uint64_t value =
          bits == 64 ? uint64_t{inst[3 * i]} << 32 | inst[3 * i - 1] : inst[2 * i] & low_mask(bits);
      labels[labels_of(header.successors[i])].values.push_back(value);
    }

    // Nothing can stand between two cases, so the leaves that their arguments need are made now.
    for (const BlockId target : targets) {
      if (is_case_of(target, id) && graph_[target].fallen_from) edge_args(id, target);
    }
    open(Op::switch_, (*header.merge_instruction)[1], std::span(&selector, 1));
    continue_at(merge, id);
    const size_t first_step = steps_.size();
    for (BlockId target : targets) {
      if (!is_case_of(target, id)) {
        later(&Structurizer::start_case, id, target, labels_of(target));
      } else if (!graph_[target].fallen_from) {
        for (; target; target = graph_[target].falls_into)
          later(&Structurizer::start_case, id, target, labels_of(target));
      }
    }
    std::reverse(steps_.begin() + static_cast<ptrdiff_t>(first_step), steps_.end());
  }

  bool is_case_of(BlockId target, BlockId header) const {
    return graph_[target].role == Role::case_ && graph_[target].owner == header;
  }

  void start_case(const Step& step) {
    const Block& target = graph_[step.to];
    const Inst marker{.op = Op::case_, .imm = Inst::detail_imm(step.labels.index)};
    const bool is_own = is_case_of(step.to, step.from);
    Values values;
    if (is_own && target.fallen_from) {
      out_.add(marker, edge_args(step.from, step.to));
      values = params_of(step.to);
    } else {
      out_.add(marker);
      if (!is_own) return branch(step);
      values = edge_args(step.from, step.to);
    }
    if (target.falls_into) {
      open(Op::block);
      state_[target.falls_into].label = open_.back();
      later(&Structurizer::fall_through, step.to, target.falls_into);
    }
    enter(step.to, std::move(values));
  }

  void fall_through(const Step& step) {
    end();
    state_[step.to].label = {};
    out_.add({.op = Op::fallthrough, .imm = open_.back().index}, params_of(step.to));
  }

  void start_else(const Step& /*step*/) { out_.add({.op = Op::else_}); }

  void close(const Step& step) {
    if (state_[step.from].loop == open_.back()) state_[step.from].loop = {};
    end();
    if (step.to) state_[step.to].label = {};
    if (step.to && graph_[step.to].is_reached()) return enter(step.to, params_of(step.to));
    out_.add({.op = Op::unreachable});
  }

  void branch(const Step& step) {
    const Block& target = graph_[step.to];
    const BlockState& state = state_[step.to];
    if (target.order <= graph_[step.from].order) {
      if (!state.loop) fail("it goes back to %{}, which is not the header of an enclosing loop", target.id);
      if (state.loop != open_.back())
        fail("only the end of a loop's continue construct may go back to its header");
      out_.add({.op = Op::repeat, .imm = state.loop.index}, edge_args(step.from, step.to));
    } else if (state.label) {
      out_.add({.op = Op::exit, .imm = state.label.index}, edge_args(step.from, step.to));
    } else if (target.role == Role::inlined) {
      enter(step.to, edge_args(step.from, step.to));
    } else {
      fail("it enters the construct that %{} belongs to from outside", target.id);
    }
  }

  ReadContext& context_;
  Translator& out_;
  const FlowGraph& graph_;
  Table<BlockId, BlockState> state_;
  std::vector<Step> steps_;
  std::vector<Value> open_;
};

}  // namespace

void read_structure(ReadContext& context, Translator& translator, const FlowGraph& graph) {
  Structurizer(context, translator, graph).run();
}

}  // namespace satura
