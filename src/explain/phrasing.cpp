#include "explain/phrasing.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/pointers.h"
#include "explain/glsl.h"
#include "ir/editor.h"
#include "ir/spirv_names.h"
#include "support/format.h"
#include "support/printable.h"
#include "text/spelling.h"

namespace satura {
namespace {

constexpr uint32_t kMostOpsShown = 40;
constexpr size_t kMostSearched = 256;
// A value without a name is spelled out: in place if that is short, and otherwise once, in the legend.
constexpr uint32_t kMostOpsInName = 10;
constexpr size_t kLongestName = 28;

using glsl::kTightest;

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
  write_sides(root, replacement);
  // GLSL has one `/` for both signs.
  spells_glsl_ = before_ != after_;
  if (!spells_glsl_) write_sides(root, replacement);
}

void Phrasing::write_sides(const Inst& root, Value replacement) {
  saved_ = 0;
  for (const Side side : {Side::before, Side::after}) {
    room_ = kMostOpsShown;
    priced_.clear();
    if (side == Side::before) before_ = formula(root, side, 0);
    if (side == Side::after) after_ = formula(replacement, side, 0);
  }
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
  if (has_one_source(inst)) return lane_names(inst, 0, inst.arg_count);
  if (!spells_glsl_ && inst.op != Op::swizzle) return std::string(info(inst.op).name);
  if (inst.op == Op::select) return "?:";
  const std::optional<glsl::Operator> symbol = glsl::operator_for(inst.op);
  return symbol ? std::string(symbol->symbol) : glsl::function_for(module_, inst);
}

std::string Phrasing::constant(const GlobalInfo& info) const {
  const TypeInfo& type = module_.types[info.type];
  const bool is_splat = std::ranges::count(info.lanes, info.lanes[0]) == std::ssize(info.lanes);
  if (is_splat) return text::lane_text(info.lanes[0], type.sort, type.bits);
  std::string lanes;
  for (const uint64_t lane : info.lanes)
    lanes += (lanes.empty() ? glsl::type_name(type, type.is_signed) + "(" : ", ") +
             text::lane_text(lane, type.sort, type.bits);
  return lanes + ")";
}

// NOLINTBEGIN(misc-no-recursion): each level uses up some of `room_`.
std::string Phrasing::path_of(Value pointer) {
  const Inst& inst = body_[pointer];
  const Inst& base = inst.op == Op::access ? body_[inst.arg(0)] : inst;
  if ((base.op != Op::global && !base.origin) || room_ == 0) return {};
  std::string path = name_in(base.op == Op::global ? module_.globals[base.global()].annotations
                                                   : module_.origins[base.origin].annotations);
  --room_;
  Type type = module_.types[base.type].element;
  for (const Value index : indices_of(inst)) {
    if (!type) break;
    const TypeInfo& whole = module_.types[type];
    const uint64_t member = constant_index(module_, body_[index]).value_or(0);
    if (whole.kind == TypeKind::structure) {
      path += (path.empty() ? "" : ".") + member_name(whole, member);
    } else if (whole.kind == TypeKind::vector && constant_index(module_, body_[index]) && member < 4) {
      path += format(".{}", "xyzw"[member]);
    } else {
      path += format("[{}]", operand(index, 0));
    }
    type = whole.member(member);
  }
  ++room_;
  return path.empty() || path[0] <= '9' || path[0] == '[' ? std::string() : path;
}

std::string Phrasing::source_name(Value value) {
  const Inst& inst = body_[value];
  if (inst.op == Op::undef) return "undef";
  if (is_leaf(inst.op)) {
    const GlobalInfo& global = module_.globals[inst.global()];
    return global.kind == GlobalKind::numeric ? constant(global) : name_in(global.annotations);
  }
  if (std::string path = inst.op == Op::load ? path_of(inst.arg(0)) : ""; !path.empty()) return path;
  std::string name = inst.origin ? name_in(module_.origins[inst.origin].annotations) : "";
  if (name.empty()) return name;
  // A variable holds one value after another.
  std::vector<Value>& namesakes = namesakes_[name];
  const auto primes = std::ranges::find(namesakes, value) - namesakes.begin();
  if (primes == std::ssize(namesakes)) namesakes.push_back(value);
  return name + std::string(primes, '\'');
}

// "texture(albedo, ...)". Empty for what is neither a call nor a common instruction.
std::string Phrasing::call(const Inst& inst) {
  if (inst.op == Op::call) {
    const std::string name = name_in(module_.functions[inst.callee()].annotations);
    return name.empty() ? name : name.substr(0, name.find('(')) + "(...)";
  }
  const std::string_view function = glsl::function_for(carried_opcode(module_, inst));
  if (function.empty() || inst.arg_count == 0 || room_ == 0) return "";
  --room_;
  Value first = inst.arg(0);
  while (body_[first].arg_count != 0 && (carried_opcode(module_, body_[first]) == spv::OpSampledImage ||
                                         carried_opcode(module_, body_[first]) == spv::OpImage))
    first = body_[first].arg(0);
  return format("{}({}{})", function, operand(first, 0), inst.arg_count > 1 ? ", ..." : "");
}

std::string Phrasing::operand(Value value, int outer_rank) {
  if (std::string name = source_name(value); !name.empty()) return name;
  const Inst& inst = body_[value];
  const bool is_outermost = !std::exchange(is_in_name_, true);
  const uint32_t room = room_;
  const double saved = saved_;
  if (is_outermost) room_ = kMostOpsInName;
  std::string text = call(inst);
  if (is_formula(inst.op) && room_ != 0) {
    --room_;
    text = formula(inst, Side::before, outer_rank);
  }
  if (!is_outermost) return text.empty() ? "..." : text;
  is_in_name_ = false;
  room_ = room;
  saved_ = saved;
  if (!text.empty() && text.size() <= kLongestName && !letters_.contains(value)) return text;
  const auto [letter, is_new] = letters_.try_emplace(value, format("%{}", letters_.size() + 1));
  if (is_new && !text.empty()) legend_.push_back(format("{} = {}", letter->second, text));
  return letter->second;
}

std::string Phrasing::formula(Value value, Side side, int outer_rank) {
  if (side == Side::after) value = stand_in_(value);
  if (is_in_name_ || is_operand(value) || room_ == 0) return operand(value, outer_rank);
  --room_;
  const double saved = saved_;
  std::string text = formula(body_[value], side, outer_rank);
  if (!priced_.insert(value).second) saved_ = saved;
  return text;
}

std::string Phrasing::swizzle(const Inst& inst, Side side, int outer_rank) {
  std::string text;
  for (size_t first = 0, past = 0; first < inst.arg_count; first = past) {
    while (past < inst.arg_count && inst.arg(past) == inst.arg(first)) ++past;
    const uint32_t lanes = module_.types[body_[inst.arg(first)].type].lanes;
    const bool is_whole = past - first == lanes && inst.lanes().bits() >> (4 * first) << (64 - 4 * lanes) ==
                                                       LaneMap::identity(lanes).bits() << (64 - 4 * lanes);
    // As in GLSL, a scalar stands for all the lanes of the other operand.
    const bool is_splat = lanes == 1 && has_one_source(inst);
    text += (first == 0 ? "" : ", ") + formula(inst.arg(first), side,
                                               is_whole && !has_one_source(inst) ? 0
                                               : is_whole || is_splat            ? outer_rank
                                                                                 : kTightest);
    if (!is_whole && !is_splat) text += lane_names(inst, first, past);
  }
  return has_one_source(inst) ? text : format("{}({})", symbol_of(inst), text);
}

std::string Phrasing::formula(const Inst& inst, Side side, int outer_rank) {
  if (inst.op == Op::swizzle) return swizzle(inst, side, outer_rank);
  uint32_t lanes = module_.types[inst.type].lanes;
  for (const Value arg : inst.args()) lanes = std::max<uint32_t>(lanes, module_.types[body_[arg].type].lanes);
  saved_ += (side == Side::before ? 1.0 : -1.0) * info(inst.op).cost * lanes / kAlu;

  const auto enclosed = [&](int rank, const std::string& text) {
    return rank < outer_rank ? "(" + text + ")" : text;
  };
  if (inst.op == Op::copy) return formula(inst.arg(0), side, outer_rank);
  if (const auto symbol = spells_glsl_ ? glsl::operator_for(inst.op) : std::nullopt) {
    const int rank = symbol->rank;
    if (rank == glsl::kPrefix)
      return enclosed(rank, format("{}{}", symbol->symbol, formula(inst.arg(0), side, kTightest)));
    const std::string left = formula(inst.arg(0), side, rank);
    return enclosed(rank, format("{} {} {}", left, symbol->symbol, formula(inst.arg(1), side, rank + 1)));
  }
  if (inst.op == Op::select && spells_glsl_) {
    std::string text = formula(inst.arg(0), side, glsl::kChoice + 1);
    text += " ? " + formula(inst.arg(1), side, glsl::kChoice + 1);
    return enclosed(glsl::kChoice, text + " : " + formula(inst.arg(2), side, glsl::kChoice));
  }
  if (inst.op == Op::extract) {
    const TypeInfo& whole = module_.types[body_[inst.arg(0)].type];
    const std::string member = whole.kind == TypeKind::structure ? member_name(whole, inst.imm) : "";
    const bool has_name = !member.empty() && member[0] > '9';
    return formula(inst.arg(0), side, kTightest) + (has_name ? "." + member : format("[{}]", inst.imm));
  }
  std::string operands;
  for (const Value arg : inst.args()) {
    if (!operands.empty()) operands += ", ";
    operands += formula(arg, side, 0);
  }
  return format("{}({})", symbol_of(inst), operands);
}
// NOLINTEND(misc-no-recursion)

}  // namespace satura
