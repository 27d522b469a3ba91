#include "spirv/write/control_flow.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ir/consumers.h"
#include "ir/spirv_names.h"
#include "support/bits.h"

namespace satura {
namespace {

// The edges into one block: for each the block that it comes from, and then an id for each needed param.
struct Edges {
  void add(uint32_t from, const Ids& args) {
    words.push_back(from);
    words.insert(words.end(), args.begin(), args.end());
    ++count;
  }

  Ids words;
  size_t count = 0;
};

class ControlFlowWriter {
 public:
  ControlFlowWriter(const Module& module, const Body& body, const Constructs& constructs,
                    const Selection& selection, Declarations& declarations, ValueWriter& values,
                    uint32_t entry)
      : module_(module),
        body_(body),
        constructs_(constructs),
        selection_(selection),
        declarations_(declarations),
        values_(values),
        code_(values.code),
        is_written_(body.size()),
        block_(entry) {}

  void run() {
    for (const Value value : body_.values()) {
      position_ = value;
      const Op op = body_[value].op;
      if (is_leaf(op) || op == Op::param || selection_.is_absorbed(value) || is_written_[value] != 0)
        continue;
      if (is_marker(op)) {
        write_marker(value);
      } else if (block_ != 0 && is_terminator(op)) {
        write_terminator(value);
      } else if (block_ != 0) {
        values_.write(value);
      }
    }
  }

 private:
  struct Arm {
    uint32_t label = 0;  // Zero if control goes straight to the merge block.
    Edges edges;
  };

  struct Open {
    Value opener;
    uint32_t merge = 0;  // Zero if the code after it goes on in the same block.
    Edges edges;
    std::vector<Arm> arms;     // Those still to come, last first.
    uint32_t inner_merge = 0;  // Of an if inside a switch of its own.

    // Of a loop.
    uint32_t header = 0, continue_target = 0;
    size_t first_phi = 0, continue_word = 0;
    Value latch;
    bool repeats = false;
  };

  struct Condition {
    uint32_t id;
    bool is_negated;
  };

  // A conditional branch without a merge instruction, whose second way is a block that is still empty.
  struct Split {
    size_t label_word = 0, end = 0;
    uint32_t from = 0, other_way = 0;
  };

  Open& construct(Value opener) { return *std::ranges::lower_bound(open_, opener, {}, &Open::opener); }
  uint32_t fresh() { return declarations_.fresh_id(); }

  void start_block(uint32_t label) {
    code_.add(spv::OpLabel, {label});
    values_.start_block();
    block_ = label;
    block_start_ = position_;
    is_merge_block_ = false;
  }

  // A loop's first block becomes its header, unless it ends in a way that a header cannot.
  void end_block(uint32_t opcode, std::initializer_list<uint32_t> operands,
                 std::span<const uint32_t> more = {}) {
    if (const Value loop = std::exchange(header_of_, {})) {
      Open& open = construct(loop);
      const Form control(body_[loop].detail());
      open.continue_word = code_.size() + 2;
      code_.add(spv::OpLoopMerge, {open.merge, 0},
                control ? declarations_.ids(module_.forms[control].inst.operands) : Ids{0});
    }
    code_.add(opcode, operands, more);
    block_ = 0;
  }

  Condition condition_of(const Inst& branch) {
    const bool is_negated = selection_.is_absorbed(branch.arg(0));
    return {values_.id(is_negated ? body_[branch.arg(0)].arg(0) : branch.arg(0)), is_negated};
  }

  void branch(Condition condition, uint32_t if_true, uint32_t if_false) {
    if (condition.is_negated) std::swap(if_true, if_false);
    end_block(spv::OpBranchConditional, {condition.id, if_true, if_false});
  }

  void go_on_in_new_block() {
    const uint32_t label = fresh();
    end_block(spv::OpBranch, {label});
    start_block(label);
  }

  void start_selection(Value opener, uint32_t merge, uint32_t control) {
    if (header_of_) go_on_in_new_block();
    values_.set_position(body_[opener].origin);
    code_.add(spv::OpSelectionMerge, {merge, control});
  }

  Ids edge_args(Value edge) {
    const HandleRange<Value> params = edge_params(body_, edge);
    Ids args;
    for (size_t i = 0; i < params.size(); ++i)
      args.push_back(values_.id(body_[edge].arg(i), values_.sign(params[i])));
    return args;
  }

  void write_phis(Value marker, const Edges& edges) {
    size_t column = 0;
    SmallVector<Value> phis;
    for (const Value param : body_.params(marker)) {
      ++column;
      Ids pairs;
      bool is_one_value = true;
      for (size_t row = 0; row < edges.words.size(); row += edges.words.size() / edges.count) {
        pairs.insert(pairs.end(), {edges.words[row + column], edges.words[row]});
        is_one_value = is_one_value && edges.words[row + column] == pairs[0];
      }
      if (is_one_value) {
        values_.alias(param, pairs.empty() ? values_.undef_id(param) : pairs[0]);
      } else {
        code_.add(spv::OpPhi, {values_.type_id(param), values_.define(param)}, pairs);
        phis.push_back(param);
      }
    }
    for (const Value param : phis) values_.write_bindings(param);
  }

  void write_marker(Value marker) {
    switch (body_[marker].op) {
      case Op::block: return open_block(marker);
      case Op::if_: return open_if(marker);
      case Op::loop: return open_loop(marker);
      case Op::switch_: return open_switch(marker);
      case Op::end: return close(marker);
      default: return start_arm(marker);
    }
  }

  Open& push(Value opener, bool has_merge) {
    if (has_merge) values_.open_scope();
    return open_.emplace_back(Open{.opener = opener, .merge = has_merge ? fresh() : 0});
  }

  void start_one_trip_switch(const Open& open) {
    const uint32_t only_case = fresh();
    start_selection(open.opener, open.merge, 0);
    end_block(spv::OpSwitch, {values_.integer_id(0), only_case});
    start_block(only_case);
  }

  void open_block(Value opener) {
    const Writing writing = constructs_.writing(opener);
    const Open& open = push(opener, writing != Writing::transparent);
    if (writing == Writing::breakable) start_one_trip_switch(open);
    if (writing == Writing::continued) open_[open_.size() - 2].continue_target = open.merge;
  }

  // The exit that is all there is to an arm, or none.
  Value lone_exit(Value marker) const {
    if (selection_.has_code(marker)) return {};
    Value last = marker.next();
    while (!is_terminator(body_[last].op) && !is_marker(body_[last].op)) last = last.next();
    return body_[last].op == Op::exit ? last : Value();
  }

  void open_if(Value opener) {
    const Inst& inst = body_[opener];
    const Writing writing = constructs_.writing(opener);
    const std::array exits = {lone_exit(opener), lone_exit(inst.link())};
    if (writing == Writing::latch) {
      open_.back().latch = opener;
      for (const Value skipped : {exits[0], inst.link(), exits[1], body_.end_of(opener)})
        is_written_[skipped] = 1;
      return;
    }
    const Condition condition = condition_of(inst);
    for (size_t i = 0; i < 2 && writing == Writing::natural && inst.detail() == 0; ++i) {
      if (exits[i] && body_[exits[i]].link() != opener) return leave_if(opener, condition, exits[i], i == 0);
    }

    // Only one way may lead straight to the merge block, or phis could not tell them apart.
    const auto is_direct = [&](Value exit) { return exit && body_[exit].link() == opener; };
    const Value direct = writing == Writing::breakable ? Value()
                         : is_direct(exits[1])         ? exits[1]
                         : is_direct(exits[0])         ? exits[0]
                                                       : Value();
    const Ids direct_args = direct ? edge_args(direct) : Ids();
    Open& open = push(opener, true);
    if (writing == Writing::breakable) {
      start_one_trip_switch(open);
      open.inner_merge = fresh();
    }
    start_selection(opener, open.inner_merge != 0 ? open.inner_merge : open.merge, inst.detail());
    std::array<uint32_t, 2> labels{};
    for (size_t i = 0; i < 2; ++i) labels[i] = direct && exits[i] == direct ? 0 : fresh();
    if (direct) {
      open.edges.add(block_, direct_args);
      is_written_[direct] = 1;
    }
    branch(condition, labels[0] != 0 ? labels[0] : open.merge, labels[1] != 0 ? labels[1] : open.merge);
    open.arms = {{labels[1]}, {labels[0]}};
    start_arm(opener);
  }

  // One arm only leaves, so the other needs no construct around it.
  void leave_if(Value opener, Condition condition, Value exit, bool leaves_if_true) {
    const Ids args = edge_args(exit);
    Open& target = construct(body_[exit].link());
    target.edges.add(block_, args);
    is_written_[exit] = is_written_[body_[opener].link()] = 1;

    const uint32_t rest = fresh();
    split_ = {.from = block_, .other_way = target.merge};
    values_.set_position(body_[opener].origin);
    branch(condition, leaves_if_true ? target.merge : rest, leaves_if_true ? rest : target.merge);
    split_.label_word = code_.size() - (leaves_if_true != condition.is_negated ? 1 : 2);
    start_block(rest);
    split_.end = code_.size();
    push(opener, false);
  }

  void start_arm(Value marker) {
    Open& open = open_.back();
    const Arm arm = std::move(open.arms.back());
    open.arms.pop_back();
    values_.close_scope();
    values_.open_scope();
    if (arm.label == 0) return;
    start_block(arm.label);
    if (body_[marker].op == Op::case_) write_phis(marker, arm.edges);
  }

  void open_switch(Value opener) {
    const Value selector = body_[opener].arg(0);
    const Sign sign = body_[selector].op == Op::constant ? Sign::unsigned_ : values_.sign(selector);
    const uint32_t bits = module_.types[body_[selector].type].bits;
    const uint32_t selector_id = values_.id(selector, sign);
    if (header_of_) go_on_in_new_block();

    Open open{.opener = opener, .merge = fresh()};
    Ids direct_args;
    Ids pairs;
    uint32_t default_label = open.merge;
    for (const Value marker : Switch(body_, opener).cases) {
      const Value before = body_.terminator_before(marker);
      const bool is_fallen_into = before && body_[before].op == Op::fallthrough;
      const CaseLabelsInfo& labels = module_.case_labels[CaseLabels(body_[marker].detail())];
      const bool needs_block = is_fallen_into || body_[marker].arg_count != 0 ||
                               (!labels.is_default && !may_use(module_, feature::kCaseWithoutBlock));
      const Value exit = needs_block ? Value() : lone_exit(marker);
      Arm& arm = open.arms.emplace_back();
      if (exit && body_[exit].link() == opener && (open.edges.count == 0 || edge_args(exit) == direct_args)) {
        if (open.edges.count == 0) open.edges.add(block_, direct_args = edge_args(exit));
        is_written_[exit] = 1;
      } else {
        arm.label = fresh();
        arm.edges.add(block_, edge_args(marker));
      }

      const uint32_t label = arm.label != 0 ? arm.label : open.merge;
      if (labels.is_default) default_label = label;
      for (uint64_t number : labels.values) {
        if (sign == Sign::signed_) number = static_cast<uint64_t>(sign_extend(number, bits));
        pairs.push_back(static_cast<uint32_t>(number));
        if (bits == 64) pairs.push_back(static_cast<uint32_t>(number >> 32));
        pairs.push_back(label);
      }
    }
    start_selection(opener, open.merge, body_[opener].detail());
    end_block(spv::OpSwitch, {selector_id, default_label}, pairs);
    std::ranges::reverse(open.arms);
    open_.push_back(std::move(open));
    values_.open_scope();
  }

  void open_loop(Value opener) {
    const Ids args = edge_args(opener);
    const uint32_t from = block_;
    const uint32_t header = fresh();
    values_.set_position(body_[opener].origin);
    end_block(spv::OpBranch, {header});
    start_block(header);

    Open& open = push(opener, true);
    open.header = header;
    open.first_phi = code_.size();
    size_t column = 0;
    for (const Value param : body_.params(opener)) {
      const uint32_t first = args[column++];
      code_.add(spv::OpPhi, {values_.type_id(param), values_.define(param), first, from, first, 0});
    }
    for (const Value param : body_.params(opener)) values_.write_bindings(param);
    header_of_ = opener;
  }

  // Completes the header's phis. With no `args` they keep their first values.
  void add_back_edge(const Open& loop, std::span<const uint32_t> args) {
    constexpr size_t kPhiWords = 7;
    for (size_t i = 0; i < body_[loop.opener].arg_count; ++i) {
      const size_t word = loop.first_phi + i * kPhiWords;
      if (!args.empty()) code_[word + 5] = args[i];
      code_[word + 6] = block_;
    }
  }

  void repeat(Value edge) {
    Open& loop = open_.back();
    // A merge block lies in the loop's body, and so cannot start its continue construct.
    if (loop.continue_target == 0 &&
        (is_merge_block_ || !may_start_continue(module_, body_, loop.opener, block_start_)))
      go_on_in_new_block();
    if (loop.continue_target == 0) loop.continue_target = block_;
    loop.repeats = true;
    add_back_edge(loop, edge_args(edge));
    if (!loop.latch) return end_block(spv::OpBranch, {loop.header});

    const Inst& latch = body_[loop.latch];
    const Value first_exit = lone_exit(loop.latch);
    const bool leaves_if_true = body_[first_exit].link() == loop.opener;
    loop.edges.add(block_, edge_args(leaves_if_true ? first_exit : lone_exit(latch.link())));
    branch(condition_of(latch), leaves_if_true ? loop.merge : loop.header,
           leaves_if_true ? loop.header : loop.merge);
  }

  void exit(Value edge) {
    const Ids args = edge_args(edge);
    Open& target = construct(body_[edge].link());
    const bool can_skip_block =
        split_.end == code_.size() && split_.other_way != target.merge && target.merge != 0;
    target.edges.add(can_skip_block ? split_.from : block_, args);
    if (can_skip_block) {
      code_.truncate(code_.size() - 2);
      code_[split_.label_word] = target.merge;
      split_ = {};
      block_ = 0;
    } else if (target.merge != 0) {
      values_.set_position(body_[edge].origin);
      end_block(spv::OpBranch, {target.merge});
    }
  }

  void write_terminator(Value value) {
    const Op op = body_[value].op;
    if (op == Op::exit) return exit(value);
    if (op == Op::repeat) return repeat(value);
    if (op == Op::fallthrough) {
      Arm& next = open_.back().arms.back();
      next.edges.add(block_, edge_args(value));
      return end_block(spv::OpBranch, {next.label});
    }
    if (header_of_) go_on_in_new_block();
    values_.write(value);
    block_ = 0;
  }

  void close(Value end) {
    Open& open = open_.back();
    if (open.inner_merge != 0) {
      start_block(open.inner_merge);
      end_block(spv::OpUnreachable, {});
    }
    if (open.header != 0) {
      if (!open.repeats) {
        start_block(open.continue_target = fresh());
        add_back_edge(open, {});
        end_block(spv::OpBranch, {open.header});
      }
      code_[open.continue_word] = open.continue_target;
    }
    if (open.merge != 0) {
      values_.close_scope();
      start_block(open.merge);
      is_merge_block_ = true;
    }
    write_phis(end, open.edges);
    open_.pop_back();
  }

  const Module& module_;
  const Body& body_;
  const Constructs& constructs_;
  const Selection& selection_;
  Declarations& declarations_;
  ValueWriter& values_;
  Words& code_;

  std::vector<Open> open_;
  Table<Value, uint8_t> is_written_;  // Markers and exits that are part of an earlier branch.
  uint32_t block_;                    // Zero after a terminator.
  Value position_, block_start_;
  bool is_merge_block_ = false;
  Value header_of_;  // The loop whose header is the current block.
  Split split_;
};

}  // namespace

void write_control_flow(const Module& module, const Body& body, const Constructs& constructs,
                        const Selection& selection, Declarations& declarations, ValueWriter& values,
                        uint32_t entry) {
  ControlFlowWriter(module, body, constructs, selection, declarations, values, entry).run();
}

}  // namespace satura
