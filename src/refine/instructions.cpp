// Arithmetic, moves and constants, and what happens to every result.
#include <algorithm>
#include <array>

#include "ir/variables.h"
#include "refine/executor.h"
#include "spirv/opcodes.h"

namespace satura::refine {
namespace {

// A longer list is picked from by one term.
constexpr size_t kMostCasesOfIndex = 8;

bool picks_lanes(Op op) {
  return op == Op::select || op == Op::extract_lane || op == Op::insert_lane || op == Op::transpose;
}

}  // namespace

void Executor::execute(Value value) {
  const Inst& inst = frame_->body[value];
  graph_.budget.spend(40);
  const Budget::Level level(graph_.budget);
  if (is_debug(module_, inst)) return;
  Datum result = compute(inst);
  if (path_.guard == kNever) return;
  finish_result(inst, result);
  frame_->values[value] = std::move(result);
}

Executor::Datum Executor::compute(const Inst& inst) {
  if (is_arithmetic(inst.op)) return {arithmetic(inst)};
  const auto pointer = [&] { return pointer_in(datum_of(inst.arg(0)), frame_->body[inst.arg(0)].type); };
  switch (inst.op) {
    case Op::copy: return datum_of(inst.arg(0));
    case Op::access: return access(inst);
    case Op::carried: return carried(inst);
    case Op::variable: {
      if (inst.flags.has(flag::kOrdered)) stop("a local is volatile");
      const LaneList first = inst.arg_count == 1 ? datum_of(inst.arg(0)).lanes : LaneList();
      Pointer local = add_local(module_.types[inst.type].element, inst.arg_count == 1 ? &first : nullptr);
      local.is_relaxed = inst.flags.has(flag::kRelaxed);
      local.is_writable = !inst.origin || !has_decoration(module_.origins[inst.origin].annotations,
                                                          spv::DecorationNonWritable);
      return {.pointer = local};
    }
    case Op::load:
      if (inst.flags.has(flag::kOrdered)) return {ordered_access(inst, pointer())};
      return {.lanes = load(pointer(), inst.form()),
              .descriptor =
                  format_of(module_.types[inst.type]) == kToken && !module_.types[inst.type].is_aggregate()
                      ? datum_of(inst.arg(0)).descriptor
                      : Term()};
    case Op::store:
      if (inst.flags.has(flag::kOrdered)) return {ordered_access(inst, pointer())};
      store(pointer(), datum_of(inst.arg(1)).lanes, inst.form());
      return {};
    case Op::call: {
      std::vector<Datum> args(inst.arg_count);
      std::ranges::transform(inst.args(), args.begin(), [&](Value arg) { return datum_of(arg); });
      std::vector<Datum> results = call(inst.callee(), std::move(args));
      if (results.empty()) return {};
      if (has_decoration(module_.functions[inst.callee()].annotations, spv::DecorationRelaxedPrecision)) {
        for (Lane& lane : results[0].lanes) lane = as_relaxed(lane);
      }
      return std::move(results[0]);
    }
    default: return {moved(inst)};
  }
}

Executor::Datum Executor::datum_of(Value value) {
  const Inst& inst = frame_->body[value];
  if (is_leaf(inst.op)) {
    if (inst.op != Op::undef && module_.globals[inst.global()].kind == GlobalKind::variable)
      return {.pointer = pointer_to(inst.global())};
    Datum leaf;
    if (inst.op != Op::undef) leaf.lanes = constant(inst.global());
    for (const Format format : inst.op == Op::undef ? formats_of(inst.type) : std::vector<Format>())
      leaf.lanes.push_back(doubts_.undefined(format));
    for (Lane& lane : leaf.lanes) settle(lane);
    return leaf;
  }
  // A pure value may be used after the construct that computes it, and what was shown there may not hold
  // here.
  const Cond known = frame_->values[value].guard;
  if (!known || !conditions_.implies(path_.guard, known)) {
    if (inst.is_pinned()) stop("a value is used where it may not have been computed");
    execute(value);
  }
  Datum datum = frame_->values[value];
  graph_.budget.spend(10 + datum.lanes.size());
  if (datum.guard == path_.guard) return datum;
  for (Lane& lane : datum.lanes) {
    lane.term = terms_.narrow(lane.term, path_.guard);
    settle(lane);
  }
  return datum;
}

void Executor::settle(Lane& lane) {
  if (is_probing_) return;
  if (side_ == Side::changed) return workspace_.sweeper.offer(lane.term);
  lane.term = workspace_.sweeper.partner(lane, path_.guard);
}

void Executor::finish_result(const Inst& inst, Datum& result) {
  result.guard = path_.guard;
  const bool is_relaxed = inst.flags.has(flag::kRelaxed),
             computes = is_arithmetic(inst.op) && !picks_lanes(inst.op);
  const bool is_loose = has_explicit_modes_ && !computes &&
                        (!inst.flags.has(flag::kExplicitMode) ||
                         inst.flags.has_any(flag::kNoNan | flag::kNoInf | flag::kNoSignedZero));
  for (Lane& lane : result.lanes) {
    lane.term = terms_.narrow(lane.term, path_.guard);
    settle(lane);
    if (is_loose && terms_[lane.term].format.is_float())
      lane.doubts = doubts_.with(lane.doubts, {{Flaw::loosened, lane.term}});
    if (has(inst.op, kCompares) && has(inst.op, kKeepsNan) && !is_probing_ && !terms_.bits_of(lane.term)) {
      const Cond holds = terms_.cond_of(lane.term);
      workspace_.nan_outcomes[static_cast<size_t>(side_)].insert(
          inst.op >= Op::fequ ? holds : conditions_.negation(holds));
    }
    const bool is_number = terms_[lane.term].format.bits == 32 && !terms_.bits_of(lane.term);
    if (computes && is_number && !is_probing_ && side_ == Side::changed)
      (is_relaxed ? workspace_.relaxed_results : workspace_.full_results).insert(lane.term);
    if (is_relaxed) {
      // What arithmetic makes of cut operands is not cut again until it leaves.
      lane.is_relaxed |= computes && side_ == Side::changed;
      lane = as_relaxed(lane);
    } else if (computes && side_ == Side::original && workspace_.relaxed_results.contains(lane.term) &&
               !workspace_.full_results.contains(lane.term) &&
               doubts_.when(lane.doubts, {Flaw::cut, lane.term}) == kNever) {
      lane.doubts = doubts_.with(lane.doubts, {{Flaw::kept_full, lane.term}});
    }
  }
}

// The changed module notes what enters and what leaves relaxed code. The original notes which of that it may
// cut too, and otherwise computes in full, as it may.
Lane Executor::as_relaxed(Lane lane) {
  if (side_ == Side::changed) {
    if (!lane.is_relaxed) lane = doubts_.as_cut(lane, true);
    lane.is_relaxed = terms_[lane.term].format.bits == 32;
    return lane;
  }
  for (const auto& [when, leaf] : terms_.cases_of(lane.term)) {
    if (doubts_.was_ever_cut(leaf)) lane.doubts = doubts_.with(lane.doubts, {{Flaw::cut, leaf}, when});
  }
  return lane;
}

// An operand that is never set counts as zero: `undefined * 0` must not excuse whatever is added to it.
Lane Executor::as_operand(Lane lane, bool is_relaxed) {
  const Cond undefined = doubts_.where_undefined(lane.doubts);
  if (undefined != kNever && conditions_.implies(path_.guard, undefined))
    return {terms_.constant(terms_[lane.term].format, 0), doubts_.of({{{Flaw::spoilt}}})};
  return is_relaxed ? as_relaxed(lane) : doubts_.in_full(lane);
}

void Executor::add_hazard(const Doubt& doubt) {
  if (doubt.concern.cond == kNever || is_probing_) return;
  const Cond when = conditions_.both(doubt.when, path_.guard);
  if (when == kNever) return;
  Cond& known = hazards_.try_emplace(doubt.concern, kNever).first->second;
  known = conditions_.either(known, when);
}

void Executor::add_hazards(Doubts doubts) {
  graph_.budget.spend(4 * doubts_[doubts].size());
  for (const Doubt& doubt : doubts_[doubts]) add_hazard(doubt);
}

void Executor::trap_unless_below(Term index, Term count) {
  const Format wider = terms_[index].format.bits == 64 ? kAddress : kWord;
  const std::vector<Term> args = {terms_.make(Kind::resize_signed, wider, {index}),
                                  terms_.make(Kind::resize, wider, {count})};
  add_hazard({{Flaw::trapped, {}, conditions_.negation(terms_.test(Kind::below, args))}});
}

LaneList Executor::arithmetic(const Inst& inst) {
  std::array<LaneList, kMaxArity> lanes;
  std::array<Argument, kMaxArity> all;
  for (size_t i = 0; i < inst.arg_count; ++i) {
    lanes[i] = datum_of(inst.arg(i)).lanes;
    if (!picks_lanes(inst.op)) {
      for (Lane& lane : lanes[i]) lane = as_operand(lane, inst.flags.has(flag::kRelaxed));
    }
    all[i] = {&module_.types[frame_->body[inst.arg(i)].type], lanes[i]};
  }
  const TypeInfo& type = module_.types[inst.type];
  if (picks_lanes(inst.op)) return pick_lanes(inst.op, type, std::span(lanes).first(inst.arg_count));

  const auto compute_with = [&](Flags flags) {
    return arithmetic_.compute(inst.op, flags, type, std::span(all).first(inst.arg_count));
  };
  const Flags exact = inst.flags - flag::kFloatFreedoms;
  const bool is_free = computes_with_floats(inst.op) && inst.flags != exact && !workspace_.is_all_exact;
  Computed result = compute_with(is_free ? inst.flags : exact);
  workspace_.uses_reals |= is_free;
  // The original need not use its freedoms, and one exact op may have come to stand for it and a precise
  // twin.
  const auto is_offered = [&](const Lane& lane) {
    return workspace_.sweeper.is_offered(lane.term) && !terms_.bits_of(lane.term);
  };
  if (is_free && side_ == Side::original && workspace_.has_exact_floats &&
      std::ranges::none_of(result.lanes, is_offered)) {
    Computed other = compute_with(exact);
    if (std::ranges::all_of(other.lanes, is_offered)) result = std::move(other);
  }
  workspace_.has_exact_floats |= computes_with_floats(inst.op) && !is_free;

  for (const Doubt& trap : result.traps) add_hazard(trap);
  if (has(inst.op, kTraps)) {
    for (const Lane& lane : lanes[inst.arg_count - 1]) {
      if (!terms_.bits_of(lane.term) || lane.doubts != kNoDoubts) add_hazards(lane.doubts);
    }
  }
  for (size_t i = 0; i < result.lanes.size(); ++i) {
    result.lanes[i].home = path_.guard;
    if (side_ == Side::original || (inst.op != Op::band && inst.op != Op::bor)) continue;
    // A driver's `false && x` is false whatever x holds.
    const bool swaps = lanes[1][i].doubts == kNoDoubts;
    const Lane &first = lanes[swaps ? 1 : 0][i], &second = lanes[swaps ? 0 : 1][i];
    const Cond test = terms_.cond_of(first.term);
    result.lanes[i].doubts = doubts_.join(
        first.doubts, doubts_.within(second.doubts, inst.op == Op::band ? test : conditions_.negation(test)));
  }
  return result.lanes;
}

Lane Executor::select(const Lane& condition, const Lane& yes, const Lane& no) {
  const Lane test = as_operand(condition, false);
  const Cond when = conditions_.simplify(terms_.cond_of(test.term), path_.guard);
  Lane result =
      when == kAlways ? yes
      : when == kNever
          ? no
          : doubts_.choose(std::array{LaneCase{when, yes}, LaneCase{conditions_.negation(when), no}},
                           path_.guard);
  result.doubts = doubts_.join(result.doubts, test.doubts);
  return result;
}

// Out of range it is the last.
Lane Executor::pick(const Lane& index, std::span<const Lane> elements) {
  if (const std::optional<uint64_t> number = terms_.bits_of(index.term))
    return elements[std::min<uint64_t>(*number, elements.size() - 1)];
  const auto is_alike = [&](const Lane& lane) {
    return lane.doubts == elements[0].doubts && lane.is_relaxed == elements[0].is_relaxed;
  };
  const auto is_choice = [&](const Lane& lane) {
    return terms_[lane.term].kind == Kind::choice || terms_[lane.term].kind == Kind::truth;
  };
  if (elements.size() > kMostCasesOfIndex && std::ranges::all_of(elements, is_alike) &&
      std::ranges::none_of(elements, is_choice)) {
    std::vector<Term> args = {index.term};
    for (const Lane& element : elements) args.push_back(element.term);
    return {terms_.make(Kind::pick, terms_[elements[0].term].format, std::move(args)), elements[0].doubts,
            path_.guard, elements[0].is_relaxed};
  }
  std::vector<LaneCase> cases;
  Cond rest = kAlways;
  for (size_t i = 0; i < elements.size(); ++i) {
    const Cond when =
        i + 1 == elements.size()
            ? rest
            : terms_.test(Kind::equal, {index.term, terms_.constant(terms_[index.term].format, i)});
    rest = conditions_.unless(rest, when);
    cases.push_back({when, elements[i]});
  }
  return doubts_.choose(cases, path_.guard);
}

LaneList Executor::pick_lanes(Op op, const TypeInfo& type, std::span<const LaneList> operands) {
  LaneList result(type.lanes);
  const Lane& last = operands.back()[0];
  if (op == Op::extract_lane || op == Op::insert_lane) {
    add_hazards(doubts_.in_full(last).doubts);
    trap_unless_below(last.term, word(operands[0].size()));
  }
  for (uint32_t i = 0; i < type.lanes; ++i) {
    switch (op) {
      case Op::select: result[i] = select(operands[0][i], operands[1][i], operands[2][i]); break;
      case Op::extract_lane: result[i] = pick(last, operands[0]); break;
      case Op::insert_lane: {
        const Term is_hit =
            terms_.make(Kind::equal, kBoolean, {last.term, terms_.constant(terms_[last.term].format, i)});
        result[i] = select({is_hit}, operands[1][0], operands[0][i]);
        break;
      }
      default:
        result[i] = operands[0][i % (type.lanes / type.count) * type.count + i / (type.lanes / type.count)];
    }
  }
  return result;
}

LaneList Executor::moved(const Inst& inst) {
  LaneList result;
  if (inst.op == Op::swizzle) {
    for (size_t i = 0; i < inst.arg_count; ++i)
      result.push_back(datum_of(inst.arg(i)).lanes[inst.lanes()[i]]);
    return result;
  }
  const Type whole = inst.op == Op::extract ? frame_->body[inst.arg(0)].type : inst.type;
  if (!has_fixed_size(whole) || !module_.types[whole].is_aggregate())
    stop("the size of a value is specialized");
  for (const Value arg : inst.op == Op::construct ? inst.args() : inst.args().first(1)) {
    const Datum part = datum_of(arg);
    if (part.lanes.empty() || part.descriptor || part.pointer.matrix.stride != 0)
      stop("a struct holds a pointer or a descriptor");
    result.insert(result.end(), part.lanes.begin(), part.lanes.end());
  }
  if (inst.op == Op::construct) return result;
  const check::Part part = layout_.part(whole, inst.imm);
  const auto first = result.begin() + static_cast<ptrdiff_t>(part.first_cell);
  if (inst.op == Op::extract) return {first, first + static_cast<ptrdiff_t>(layout_[part.type].cells)};
  std::ranges::copy(datum_of(inst.arg(1)).lanes, first);
  return result;
}

const LaneList& Executor::constant(Global global) {
  if (const auto known = constants_.find(global); known != constants_.end()) return known->second;
  const Budget::Level level(graph_.budget);
  const GlobalInfo& info = module_.globals[global];
  const std::vector<Format> formats = formats_of(info.type);
  LaneList lanes;
  if (info.kind == GlobalKind::carried) lanes = specialized(info);
  for (const Global member : info.kind == GlobalKind::composite ? info.members : std::vector<Global>())
    std::ranges::copy(constant(member), std::back_inserter(lanes));
  for (size_t i = 0;
       i < formats.size() && info.kind != GlobalKind::carried && info.kind != GlobalKind::composite; ++i) {
    lanes.push_back(
        info.kind == GlobalKind::undef
            ? doubts_.undefined(formats[i])
            : Lane{terms_.constant(formats[i], info.kind == GlobalKind::numeric ? info.lanes[i] : 0)});
  }
  if (lanes.size() != formats.size() || info.kind == GlobalKind::variable)
    stop("a constant is of a kind that the prover does not know");
  return constants_[global] = std::move(lanes);
}

// None if it is not known.
LaneList Executor::specialized(const GlobalInfo& constant) {
  const TypeInfo& type = module_.types[constant.type];
  const std::span<const Operand> words = constant.carried.operands;
  const uint32_t opcode = constant.carried.opcode;
  if (opcode >= spv::OpSpecConstantTrue && opcode <= spv::OpSpecConstant) {
    uint64_t bits = opcode == spv::OpSpecConstantTrue ? 1 : 0;
    for (size_t i = 0; i < std::min<size_t>(words.size(), 2); ++i)
      bits |= uint64_t{words[i].word} << (32 * i);
    const std::optional<uint32_t> id = decoration_number(constant.annotations, spv::DecorationSpecId);
    return {{id ? terms_.apply({format("constant {} or {}", *id, bits)}, format_of(type), {})
                : terms_.constant(format_of(type), bits)}};
  }
  std::vector<LaneList> lanes;
  std::vector<Argument> operands;
  LaneList all;
  for (const Operand& operand : words) {
    if (operand.kind != Operand::Kind::global) continue;
    const LaneList& part = this->constant(Global(operand.word));
    operands.push_back({&module_.types[module_.globals[Global(operand.word)].type], part});
    all.insert(all.end(), part.begin(), part.end());
    lanes.push_back(part);
  }
  if (check::is_composite(constant.carried)) return all;
  if (opcode != spv::OpSpecConstantOp || operands.empty()) return {};

  const uint32_t inner = words[0].word;
  if (inner == spv::OpCompositeExtract || inner == spv::OpVectorShuffle) {
    LaneList picked;
    for (const Operand& lane : words.subspan(1 + operands.size())) {
      if (lane.word >= all.size() || operands[0].type->kind != TypeKind::vector) return {};
      picked.push_back(all[lane.word]);
    }
    return picked;
  }
  const Op op = mirrored(inner) != Op::nop ? mirrored(inner) : op_for(Encoding::Set::core, inner);
  if (!has(op, kLanewise) || info(op).arity != operands.size() || all.size() != operands.size() * type.lanes)
    return {};
  if (op == mirrored(inner)) std::ranges::reverse(operands);
  if (op == Op::select) {
    // It serves every path.
    const Cond guard = std::exchange(path_.guard, kAlways);
    LaneList picked = pick_lanes(op, type, lanes);
    path_.guard = guard;
    return picked;
  }
  // In a constant, a division by zero gives an undefined value.
  Computed result = arithmetic_.compute(op, {}, type, operands);
  for (Doubt& trap : result.traps) trap.concern.flaw = Flaw::spoilt;
  for (Lane& lane : result.lanes) lane.doubts = doubts_.join(lane.doubts, doubts_.of(result.traps));
  return result.lanes;
}

}  // namespace satura::refine
