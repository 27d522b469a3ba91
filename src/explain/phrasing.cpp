#include "explain/phrasing.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "analysis/pointers.h"
#include "ir/spirv_names.h"
#include "support/format.h"
#include "support/printable.h"
#include "text/spelling.h"

namespace satura {
namespace {

constexpr uint32_t kMostOpsShown = 40;
constexpr size_t kMostSearched = 256;
constexpr int kTightest = 9;

struct Infix {
  Op op;
  std::string_view symbol;
  int rank;
};

constexpr auto kInfixes = std::to_array<Infix>({
    {Op::fmul, "*", 5},
    {Op::imul, "*", 5},
    {Op::fdiv, "/", 5},
    {Op::mat_times_vec, "*", 5},
    {Op::vec_times_mat, "*", 5},
    {Op::mat_times_mat, "*", 5},
    {Op::fadd, "+", 4},
    {Op::iadd, "+", 4},
    {Op::fsub, "-", 4},
    {Op::isub, "-", 4},
    {Op::flt, "<", 3},
    {Op::fle, "<=", 3},
    {Op::feq, "==", 3},
    {Op::ieq, "==", 3},
    {Op::ine, "!=", 3},
    {Op::band, "&&", 2},
    {Op::bor, "||", 1},
});

const Infix* infix_of(Op op) {
  const auto found = std::ranges::find(kInfixes, op, &Infix::op);
  return found != kInfixes.end() ? &*found : nullptr;
}

bool is_formula(Op op) {
  return is_arithmetic(op) || op == Op::copy || op == Op::swizzle || op == Op::construct ||
         op == Op::extract || op == Op::insert;
}

bool has_one_source(const Inst& inst) {
  return inst.op == Op::swizzle && std::ranges::count(inst.args(), inst.arg(0)) == std::ssize(inst.args());
}

std::string lane_names(const Inst& swizzle, size_t first, size_t past) {
  std::string text = ".";
  for (size_t i = first; i < past; ++i) text += "xyzwefghijklmnop"[swizzle.lanes()[i]];
  return text;
}

std::string name_in(const Annotations& annotations) {
  const auto name = std::ranges::find(annotations, uint32_t{spv::OpName}, &Carried::opcode);
  return name != annotations.end() ? printable(decode_string(name->operands)) : std::string();
}

std::string member_name(const TypeInfo& structure, uint64_t member) {
  for (const Carried& note : structure.annotations) {
    if (note.opcode == spv::OpMemberName && note.operands[0].word == member)
      return printable(decode_string(std::span(note.operands).subspan(1)));
  }
  return format("{}", member);
}

}  // namespace

Phrasing::Phrasing(const Module& module, const Body& body, const Inst& root, Value replacement,
                   std::function<Value(Value)> stand_in)
    : module_(module), body_(body), stand_in_(std::move(stand_in)) {
  find_common(root, replacement);
  room_ = kMostOpsShown;
  before_ = formula(root, Side::before, 0);
  room_ = kMostOpsShown;
  priced_.clear();
  after_ = formula(replacement, Side::after, 0);
}

void Phrasing::find_common(const Inst& root, Value replacement) {
  std::vector<Value> queue(root.args().begin(), root.args().end());
  std::set<Value> below_root;
  for (size_t i = 0; i < queue.size() && i < kMostSearched; ++i) {
    const Inst& inst = body_[queue[i]];
    if (below_root.insert(queue[i]).second && is_formula(inst.op))
      queue.insert(queue.end(), inst.args().begin(), inst.args().end());
  }
  queue.assign(1, replacement);
  for (size_t i = 0; i < queue.size() && i < kMostSearched; ++i) {
    const Value value = stand_in_(queue[i]);
    const Inst& inst = body_[value];
    if (below_root.contains(value) && !has_one_source(inst)) {
      common_.insert(value);
    } else if (is_formula(inst.op)) {
      queue.insert(queue.end(), inst.args().begin(),
                   inst.arg_count > 0 && has_one_source(inst) ? inst.args().begin() + 1 : inst.args().end());
    }
  }
}

bool Phrasing::is_operand(Value value) const {
  return common_.contains(value) || !is_formula(body_[value].op);
}

std::string Phrasing::symbol_of(const Inst& inst) const {
  if (const Infix* infix = infix_of(inst.op)) return std::string(infix->symbol);
  if (has_one_source(inst)) return lane_names(inst, 0, inst.arg_count);
  return inst.op == Op::swizzle ? format("vec{}", module_.types[inst.type].lanes)
                                : std::string(info(inst.op).name);
}

std::string Phrasing::constant(const GlobalInfo& info) const {
  const TypeInfo& type = module_.types[info.type];
  const bool is_splat = std::ranges::count(info.lanes, info.lanes[0]) == std::ssize(info.lanes);
  if (is_splat) return text::lane_text(info.lanes[0], type.sort, type.bits);
  std::string lanes;
  for (const uint64_t lane : info.lanes)
    lanes += (lanes.empty() ? "(" : ", ") + text::lane_text(lane, type.sort, type.bits);
  return lanes + ")";
}

// NOLINTBEGIN(misc-no-recursion): each level uses up some of `room_`.
std::string Phrasing::path_of(Value pointer) {
  const Inst& inst = body_[pointer];
  const Inst& base = inst.op == Op::access ? body_[inst.arg(0)] : inst;
  if (base.op != Op::global || room_ == 0) return {};
  --room_;
  std::string path = name_in(module_.globals[base.global()].annotations);
  Type type = module_.types[base.type].element;
  for (const Value index : indices_of(inst)) {
    if (!type) return {};
    const TypeInfo& whole = module_.types[type];
    const uint64_t member = constant_index(module_, body_[index]).value_or(0);
    if (whole.kind == TypeKind::structure) {
      path += (path.empty() ? "" : ".") + member_name(whole, member);
    } else {
      path += format("[{}]", name_of(index));
    }
    type = whole.member(member);
  }
  ++room_;
  return path.empty() || path[0] <= '9' || path[0] == '[' ? std::string() : path;
}

std::string Phrasing::name_of(Value value) {
  const Inst& inst = body_[value];
  if (inst.op == Op::undef) return "undef";
  std::string name;
  if (is_leaf(inst.op)) {
    const GlobalInfo& global = module_.globals[inst.global()];
    name = global.kind == GlobalKind::numeric ? constant(global) : name_in(global.annotations);
  }
  if (name.empty() && inst.op == Op::load) name = path_of(inst.arg(0));
  if (name.empty() && inst.origin && !is_leaf(inst.op))
    name = name_in(module_.origins[inst.origin].annotations);
  if (!name.empty()) return name;
  return letters_.try_emplace(value, format("%{}", letters_.size() + 1)).first->second;
}

std::string Phrasing::formula(Value value, Side side, int outer_rank) {
  if (side == Side::after) value = stand_in_(value);
  if (is_operand(value) || room_ == 0) return name_of(value);
  --room_;
  const double saved = saved_;
  std::string text = formula(body_[value], side, outer_rank);
  if (!priced_.insert(value).second) saved_ = saved;
  return text;
}

std::string Phrasing::swizzle(const Inst& inst, Side side) {
  std::string text;
  for (size_t first = 0, past = 0; first < inst.arg_count; first = past) {
    while (past < inst.arg_count && inst.arg(past) == inst.arg(first)) ++past;
    const uint32_t lanes = module_.types[body_[inst.arg(first)].type].lanes;
    const bool is_whole = past - first == lanes && inst.lanes().bits() >> (4 * first) << (64 - 4 * lanes) ==
                                                       LaneMap::identity(lanes).bits() << (64 - 4 * lanes);
    // As in GLSL, a scalar stands for all the lanes of the other operand.
    const bool is_splat = lanes == 1 && has_one_source(inst);
    text += (first == 0 ? "" : ", ") + formula(inst.arg(first), side, is_whole ? 0 : kTightest);
    if (!is_whole && !is_splat) text += lane_names(inst, first, past);
  }
  return has_one_source(inst) ? text : format("{}({})", symbol_of(inst), text);
}

std::string Phrasing::formula(const Inst& inst, Side side, int outer_rank) {
  if (inst.op == Op::swizzle) return swizzle(inst, side);
  uint32_t lanes = module_.types[inst.type].lanes;
  for (const Value arg : inst.args()) lanes = std::max<uint32_t>(lanes, module_.types[body_[arg].type].lanes);
  saved_ += (side == Side::before ? 1.0 : -1.0) * info(inst.op).cost * lanes / kAlu;

  if (const Infix* infix = infix_of(inst.op)) {
    const std::string left = formula(inst.arg(0), side, infix->rank);
    const std::string text =
        format("{} {} {}", left, infix->symbol, formula(inst.arg(1), side, infix->rank + 1));
    return infix->rank < outer_rank ? "(" + text + ")" : text;
  }
  if (inst.op == Op::extract) return format("{}[{}]", formula(inst.arg(0), side, kTightest), inst.imm);
  std::string operands;
  for (const Value arg : inst.args()) {
    if (!operands.empty()) operands += ", ";
    operands += formula(arg, side, 0);
  }
  return format("{}({})", symbol_of(inst), operands);
}
// NOLINTEND(misc-no-recursion)

}  // namespace satura
