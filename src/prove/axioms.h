// All that proofs assume of exponentials, logarithms and angles. The prover states each axiom for the points
// that a rule mentions, and a test checks the same code on numbers.
#pragma once

#include "ir/ops.h"

namespace satura::axioms {

// y is 2 to the power x, and so x is the binary logarithm of y.
template <class Real>
struct Power {
  Real x, y;
};

template <class Real>
struct Angle {
  Real x, sine, cosine;
};

template <class Real>
auto of_one(const Power<Real>& p) {
  return p.y > 0 && (p.x == 0) == (p.y == 1) && (p.x == 1) == (p.y == 2) && (p.x > 0) == (p.y > 1);
}
template <class Real>
auto of_two(const Power<Real>& p, const Power<Real>& q) {
  return (p.x == q.x) == (p.y == q.y) && (p.x < q.x) == (p.y < q.y) && (p.x + q.x == 0) == (p.y * q.y == 1);
}
template <class Real>
auto of_sum(const Power<Real>& p, const Power<Real>& q, const Power<Real>& sum) {
  return (p.x + q.x == sum.x) == (p.y * q.y == sum.y);
}
template <class Real>
auto of_log2_e(const Real& k) {
  return k * 25 > 36 && k * 20 < 29;
}

template <class Real>
auto of_one(const Angle<Real>& a) {
  return a.sine * a.sine + a.cosine * a.cosine == 1 && (!(a.x == 0) || a.cosine == 1);
}
template <class Real>
auto of_two(const Angle<Real>& a, const Angle<Real>& b) {
  return (!(a.x == b.x) || (a.sine == b.sine && a.cosine == b.cosine)) &&
         (!(a.x + b.x == 0) || (a.sine + b.sine == 0 && a.cosine == b.cosine));
}
template <class Real>
auto of_sum(const Angle<Real>& a, const Angle<Real>& b, const Angle<Real>& sum) {
  return !(a.x + b.x == sum.x) || (sum.sine == a.sine * b.cosine + a.cosine * b.sine &&
                                   sum.cosine == a.cosine * b.cosine - a.sine * b.sine);
}
// `a` is the angle that fasin, facos or fatan gives for `v`.
template <class Real>
auto of_inverse(Op op, const Real& v, const Angle<Real>& a) {
  if (op == Op::fatan) return a.sine == v * a.cosine && a.cosine > 0;
  return v * v > 1 || (op == Op::fasin ? a.sine == v && !(a.cosine < 0) : a.cosine == v && !(a.sine < 0));
}

}  // namespace satura::axioms
