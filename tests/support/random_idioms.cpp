// What passes look for, or get wrong, and chance alone seldom makes.
#include "tests/support/random_function.h"

// NOLINTBEGIN(misc-no-recursion): no deeper than the statements.
namespace satura::test {

bool FunctionWriter::idiom() {
  const Type aggregate = choices_.among(program_.palette.aggregates);
  switch (choices_.below(program_.repertoire == Repertoire::everything ? 8 : 5)) {
    case 0: fill_table(variable(aggregate, false)); return true;
    case 1: return use_copy(variable(aggregate));
    case 2: observe(values_.lane_by_lane(any_input())); return true;
    case 3: return if_() && if_();
    case 4: store_lanes(); return true;
    case 5: guard_twice(); return true;
    case 6: meet_after_early_return(); return true;
    default: rely_on_killing_call(); return true;
  }
}

// Each arm gives whether it goes on.
template <class Then, class Else>
void FunctionWriter::branch(Value condition, Then then, Else otherwise) {
  open({.op = Op::if_}, std::span(&condition, 1), {});
  if (then()) exit(open_.back());
  begin_else();
  if (otherwise()) exit(open_.back());
  close();
}

template <class Then>
void FunctionWriter::branch(Value condition, Then then) {
  branch(condition, then, [] { return true; });
}

// An integer of which nothing is known.
Value FunctionWriter::any_input() {
  return load(access(address_of(program_.results), i32(), {number(0), number(60 + choices_.below(4))}));
}

void FunctionWriter::use_part_of(Value root) {
  const Value value = load(part_of(root));
  if (values_.type_of(value).is_scalar_or_vector()) observe(value);
}

void FunctionWriter::fill_table(Value table) {
  const TypeInfo& type = module_.types[values_.type_of(table).element];
  for (uint32_t i = 0; i < type.count; ++i) {
    const Type member = module_.types[type.member(i)].signless;
    const Value value =
        module_.types[member].sort == Sort::none ? values_.pick(member) : values_.splat(member, i % 2);
    store(access(table, type.member(i), {values_.splat(i32(), i)}), value);
  }
  use_part_of(table);
}

// As an inlined call does with its argument.
bool FunctionWriter::use_copy(Value original) {
  const Value copy = variable(values_.type_of(original).element, false);
  use_part_of(original);
  store(copy, load(original));
  if (!statements(choices_.below(4))) return false;
  const Value part = part_of(choices_.one_in(4) ? original : copy);
  if (choices_.one_in(2)) store(part, values_.pick(values_.type_of(part).element));
  use_part_of(copy);
  if (choices_.one_in(2)) store(original, load(copy));
  if (choices_.one_in(2)) use_part_of(original);
  return true;
}

// p[1].x = a; p[k].x = b; p[1].y = c. Stores to the lanes of one vector may be joined, unless another name
// for it comes between.
void FunctionWriter::store_lanes() {
  const Sort sort =
      program_.palette.floats != Floats::none && choices_.one_in(2) ? Sort::floating : Sort::integer;
  const uint32_t lanes = choices_.among({2, 2, 3, 4});
  const Type lane = module_.types.numeric(sort, 32), vector = module_.types.numeric(sort, 32, lanes);
  const Global two = module_.globals.numeric(i32(), std::array{uint64_t{2}});
  const Value pair =
      variable(module_.types.intern({.kind = TypeKind::array, .count = 2, .element = vector, .length = two}));
  const auto unknown_index = [&] { return values_.apply(Op::iand, {any_input(), number(1)}); };
  const std::array indices = {number(1), number(0), unknown_index(), unknown_index()};
  const auto any_value = [&] {
    return values_.convert(values_.apply(Op::iadd, {any_input(), number(choices_.below(9))}), lane);
  };
  const auto lane_of = [&](Value index, uint32_t i) { return access(pair, lane, {index, number(i)}); };
  const auto whole = [&](Value index) { return access(pair, vector, {index}); };
  store(whole(choices_.among(indices)), values_.convert(any_value(), vector));
  const Value target = choices_.among(indices);
  for (uint32_t i = 0; i < lanes; ++i) {
    store(lane_of(target, i), any_value());
    if (i + 1 == lanes || choices_.one_in(4)) continue;
    const uint32_t other = choices_.one_in(4) ? choices_.below(lanes) : i;
    if (!choices_.one_in(4)) store(lane_of(choices_.among(indices), other), any_value());
    if (!choices_.one_in(4)) observe(load(lane_of(choices_.among(indices), other)));
    if (choices_.one_in(8)) store(whole(choices_.among(indices)), values_.convert(any_value(), vector));
  }
  for (const Value index : {target, indices.back()}) observe(load(whole(index)));
}

// if (a) { if (b) return; ... }, which is no tree of ifs once it is inlined.
void FunctionWriter::return_early() {
  const auto is_small = [&] { return values_.apply(Op::ult, {any_input(), number(2 + choices_.below(4))}); };
  branch(is_small(), [&] {
    branch(is_small(), [&] {
      return_();
      return false;
    });
    store();
    return true;
  });
  store();
}

// The invocations that returned early must have met the others again before a barrier or a sample.
void FunctionWriter::meet_after_early_return() {
  if (program_.early_returners.empty()) return;
  const Value bound = values_.apply(Op::iand, {any_input(), number(3)});
  const Value opener =
      open({.op = Op::loop, .imm = Inst::detail_imm(Form().index)}, std::array{number(0)}, {});
  const Value counter = params(std::array{i32()})[0];
  branch(values_.apply(Op::ule, {bound, counter}), [&] {
    exit(open_[open_.size() - 2]);
    return false;
  });
  call(choices_.among(program_.early_returners));
  for (uint32_t count = 1 + choices_.below(2); count > 0; --count) {
    needs_neighbours();
    if (choices_.one_in(2)) store();
  }
  values_.add({.op = Op::repeat, .imm = opener.index}, {values_.apply(Op::iadd, {counter, number(1)})});
  close();
}

// A long function stays a call without being told to.
void FunctionWriter::kill_unless_small(bool is_long) {
  const Value argument(0);
  branch(values_.apply(Op::ule, {number(3), values_.apply(Op::isub, {argument, number(1)})}), [&] {
    values_.add({.op = Op::discard});
    return false;
  });
  for (uint32_t i = 0; i < (is_long ? 40 : 1); ++i)
    store(result_slot(false), values_.apply(Op::imul, {load(result_slot(false)), argument}));
}

// Both arms divide by a number and index with it, which only the call before makes safe.
void FunctionWriter::rely_on_killing_call() {
  if (program_.killers.empty()) return;
  const FunctionId killer = choices_.among(program_.killers);
  const Value number_in_doubt = any_input(), dividend = any_input();
  const auto arm = [&] {
    call(killer, number_in_doubt);
    observe(values_.apply(Op::udiv, {dividend, number_in_doubt}));
    observe(load(access(address_of(program_.open_buffer), i32(), {number(0), number_in_doubt})));
    return true;
  };
  branch(values_.condition(), arm, arm);
}

// Two branches do the same, which is undefined without their conditions. Sharing it would take it out of
// both.
void FunctionWriter::guard_twice() {
  const Value input = any_input();
  const uint32_t way = choices_.below(4);
  const auto guarded = [&](Value condition) {
    branch(condition, [&] {
      const auto element = [&](uint32_t member, Value index) {
        return load(access(address_of(program_.open_buffer), i32(), {number(member), index}));
      };
      const Inst sum{.op = Op::iadd, .flags = flag::kNoUnsignedWrap | flag::kGuarded, .type = i32()};
      observe(way == 0   ? element(0, input)
              : way == 1 ? element(1, number(100))
              : way == 2
                  ? values_.apply(Op::udiv, {number(1000), values_.apply(Op::isub, {input, number(4)})})
                  : values_.add(sum, {input, number(7)}));
      return true;
    });
  };
  guarded(values_.apply(Op::ult, {input, number(4)}));
  store();
  guarded(values_.apply(Op::ult, {input, number(1 + choices_.below(3))}));
}

}  // namespace satura::test
// NOLINTEND(misc-no-recursion)
