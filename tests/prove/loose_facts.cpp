#include "tests/prove/loose_facts.h"

#include <array>
#include <bit>
#include <cmath>

namespace satura::test {
namespace {

using Integer = IntegerFacts<Word>;

template <class T, size_t N>
T one_of(const std::array<T, N>& choices, std::mt19937_64& random) {
  return choices[random() % N];
}

Integer around(Word a, std::mt19937_64& random) {
  const uint64_t above = ~low_mask(std::bit_width(a.value())), below = low_mask(std::countr_zero(a.value()));
  const uint64_t sign = uint64_t{1} << (a.bits() - 1);
  const std::array<uint64_t, 8> masks = {0,    above,        below,    above | below,
                                         sign, ~uint64_t{7}, random(), ~uint64_t{0}};
  Integer facts = Integer::anything(a);
  facts.zeros = ~a & a.of(one_of(masks, random));
  if (random() % 2 == 0) facts.ones = a & a.of(one_of(masks, random));
  if (random() % 4 == 0) (random() % 2 == 0 ? facts.low : facts.high) = a;
  if (random() % 4 == 0) facts.signed_low = a;
  if (random() % 4 == 0) facts.signed_high = a;
  return IntegerTransfer<Word>::tightened(facts);
}

FloatFacts around(double x, std::mt19937_64& random) {
  FloatFacts facts;
  const double known = std::isnan(x) ? 1 : x;
  facts.low = one_of(std::array{facts.low, known, std::floor(known), std::min(known, 0.0)}, random);
  facts.high = one_of(std::array{facts.high, known, std::ceil(known), std::max(known, 0.0)}, random);
  facts.is_integral = std::floor(known) == known && random() % 2 == 0;
  facts.may_be_nan = std::isnan(x) || random() % 2 == 0;
  return facts;
}

}  // namespace

void assume_loosely(ValueFacts& facts, Value param, const Cells& cells, std::mt19937_64& random) {
  if (cells[0].sort == Sort::boolean || random() % 3 == 0) return;
  const auto assume = [&](auto of_cell, auto join) {
    auto all = of_cell(cells[0]);
    for (const Cell& cell : cells) all = cell.bits == cells[0].bits ? all : join(all, of_cell(cell));
    facts.assume(param, all);
  };
  if (cells[0].sort == Sort::integer) {
    assume([&](const Cell& cell) { return around(Word(cell.bits, cell.width), random); },
           IntegerTransfer<Word>::either);
  } else {
    assume([&](const Cell& cell) { return around(decode_float(cell.bits, cell.width), random); }, either);
  }
}

}  // namespace satura::test
