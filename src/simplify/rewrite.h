// Builds what rules put in the place of what they match.
#pragma once

#include <array>

#include "rules/match.h"

namespace satura {

class Builder;
class Rulebook;

// Building a replacement may rewrite its parts in turn, so one budget covers them all.
class Rewriter {
 public:
  // The replacement of the first rule that applies, or none.
  Value rewrite(Builder& builder, const Inst& root);

 private:
  Value rewrite(Builder& builder, const Inst& root, Match& scratch);

  Match outermost_;
  std::array<const Rule*, 16> under_way_{};
  uint32_t depth_ = 0, rewrites_left_ = 0;
  bool has_looped_ = false;
};

// Is told of each attempt to build a replacement. Attempts nest, since the builder rewrites the parts in
// turn.
class RewriteWitness {
 public:
  virtual ~RewriteWitness() = default;
  virtual void begin(const Rule& rule) = 0;
  // `replacement` is none if the attempt came to nothing.
  virtual void end(const Builder& builder, const Inst& root, Value replacement) = 0;
};

// Whether a simplification that needs some tolerance fits an instruction of the body.
bool awaits_float_rule(Module& module, const Body& body, const Rulebook& rules);

enum class Growth : uint8_t { allowed, refused };

// None if the replacement would need a guard that the root has not, a capability that the module has not,
// an op that a consumer refuses, or a constant that is out of range.
Value build_replacement(Builder& builder, const Match& match, const Inst& root,
                        Growth growth = Growth::allowed);

}  // namespace satura
