#include "passes/walk/phi_budget.h"

#include <algorithm>
#include <utility>

namespace satura {
namespace {

// A load or store takes as many words as two arguments, and is slower.
constexpr uint64_t kArgumentsPerAccess = 4;
// The budget is this, and one argument for each instruction.
constexpr uint64_t kFreeArguments = 512;

// Follows the constructs around a position as it moves forward.
class EdgeCounter {
 public:
  // `edges` has a count for each opening marker.
  EdgeCounter(const Body& body, Table<Value, uint64_t> edges)
      : body_(body), edges_(std::move(edges)), ahead_(body.landmarks()) {}

  void advance_to(Value position) {
    for (; !ahead_.empty() && ahead_.front() < position; ahead_ = ahead_.subspan(1)) {
      const Value marker = ahead_.front();
      if (body_[marker].op == Op::end) open_.pop_back();
      if (has(body_[marker].op, kOpens))
        open_.push_back({.opener = marker,
                         .end = body_.end_of(marker),
                         .edges = edges_up_to(open_.size()) + edges_[marker]});
    }
  }

  // The edges of those that lie within the range.
  uint64_t count_within(Value first, Value last) const {
    const auto inner = std::ranges::partition_point(
        open_, [&](const Open& open) { return open.opener < first || open.end > last; });
    return edges_up_to(open_.size()) - edges_up_to(inner - open_.begin());
  }

 private:
  struct Open {
    Value opener, end;
    uint64_t edges = 0;  // With those of the constructs around it.
  };

  uint64_t edges_up_to(size_t depth) const { return depth == 0 ? 0 : open_[depth - 1].edges; }

  const Body& body_;
  Table<Value, uint64_t> edges_;
  std::span<const Value> ahead_;
  std::vector<Open> open_;
};

// For each opening marker, the arguments that one result of the construct takes.
Table<Value, uint64_t> count_edges(const Body& body) {
  Table<Value, uint64_t> edges(body.size());
  Table<Value, uint64_t> breaks(body.size());
  for (const Value value : body.landmarks()) {
    const Inst& inst = body[value];
    // The other edge into a loop or a case is its marker.
    if (is_edge_terminator(inst.op)) edges[inst.link()] += inst.op == Op::exit ? 1 : 2;
    if (inst.op == Op::exit && body[inst.link()].op != Op::if_) ++breaks[inst.link()];
  }

  // SPIR-V leaves one loop or switch at a time, so a result also takes a phi in each that an exit crosses.
  EdgeCounter crossed(body, std::move(breaks));
  Table<Value, Value> last_exit(body.size(), Value(0));
  for (const Value value : body.landmarks()) {
    if (body[value].op != Op::exit) continue;
    const Value target = body[value].link();
    crossed.advance_to(value);
    edges[target] += crossed.count_within(std::max(target.next(), last_exit[target]), body.values().past());
    last_exit[target] = value;
  }
  return edges;
}

}  // namespace

std::vector<PlaceId> find_costly_places(const Body& body, const Table<PlaceId, Place>& places,
                                        std::span<const Write> writes) {
  const uint64_t budget = kFreeArguments + body.size();
  if (uint64_t{places.size()} * body.landmarks().size() <= budget) return {};

  Table<PlaceId, uint64_t> arguments(places.size());
  Table<PlaceId, Value> last_write(places.size(), Value(0));
  EdgeCounter edges(body, count_edges(body));
  for (const auto& [position, id] : writes) {
    if (!places[id].last_read) continue;
    edges.advance_to(position);
    // A construct that holds the write before this one has been counted.
    arguments[id] += edges.count_within(std::max(places[id].birth, last_write[id]), places[id].last_read);
    last_write[id] = position;
  }

  std::vector<PlaceId> costly;
  uint64_t total = 0;
  for (const PlaceId id : places.keys()) {
    if (arguments[id] <= kArgumentsPerAccess * places[id].access_count) continue;
    costly.push_back(id);
    total += arguments[id];
  }
  if (total <= budget) costly.clear();
  return costly;
}

}  // namespace satura
