// Where edges meet. Gathers what each brings, and adds params for what differs between them.
#pragma once

#include "passes/walk/code.h"

namespace satura {

struct Edge {
  Value inst;   // In the new body. It gets its arguments when the join is complete.
  Values args;  // For the live params of the old marker.
  Variables::Changes changes;
};

class Join {
 public:
  // The variables must be rolled back to what they held before any of the edges' changes.
  Join(Code& code, Body& body, const Body& old, const Values& old_params, std::span<const Edge> edges,
       Value opener);

  // Where every edge comes straight from a store through one pointer, one store after the join serves.
  void sink_stores();

  // Gives the edges their arguments, and returns those of the edge without an instruction: a case's own.
  // `condition`, if there is one, is true on the first of two edges and false on the other.
  Values pass_arguments(Value condition = {});
  // Once the marker is in.
  void add_params();
  bool can_select() const;
  uint32_t select_count() const;
  // Instead of params, for a branch whose two arms now always run.
  void add_selects(Value condition, Origin origin);

 private:
  // One thing that the edges bring: an old param, a place, or a value to store.
  struct Column {
    Inst param;
    Value old_param;
    PlaceId place;
    Inst store;
    Value result;
    size_t twin = 0;  // The first column with the same values, which has the param.
  };

  std::span<const Value> row(size_t column) const {
    return std::span<const Value>(values_).subspan(column * edges_.size(), edges_.size());
  }
  Value one_value(size_t column) const;
  Value store_before(Value position) const;
  void bind_results();

  Code& code_;
  Body& body_;
  std::span<const Edge> edges_;
  Value opened_at_;
  SmallVector<Column, 4> columns_;
  SmallVector<Value, 16> values_;  // Column after column.
};

}  // namespace satura
