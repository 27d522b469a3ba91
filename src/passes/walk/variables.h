// The value that each local place holds at the point that the walk has reached.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "passes/walk/known_memory.h"
#include "passes/walk/locals.h"

namespace satura {

class Variables {
 public:
  using Changes = SmallVector<std::pair<PlaceId, Value>>;

  Variables(const Locals& locals, const Body& old, Body& body, Builder& builder, KnownMemory& memory)
      : locals_(locals),
        old_(old),
        body_(body),
        builder_(builder),
        module_(builder.module()),
        memory_(memory),
        states_(locals.size()) {}

  // Starts the life of a place. Without a first value it is undefined.
  void declare(PlaceId id, Value first_value);
  Value read(PlaceId id, Origin origin);
  void write(PlaceId id, Value value, Origin origin);
  // `lane` is an index, and need not be constant.
  Value read_lane(PlaceId place, Value lane, Origin origin);
  void write_lane(PlaceId place, Value lane, Value value, Origin origin);

  // Of a place that is not divided: its value, or its address if it stays in memory.
  Value current(PlaceId place) const { return states_[place].value; }
  void set(PlaceId place, Value value);
  // Describes a param that can hold it.
  Inst param_for(PlaceId place) const;

  // Opens a region of the construct that this old marker opens. It ends in one of two ways.
  size_t mark(Value old_opener);
  void roll_back();
  void keep_changes();
  // What has been set since the mark, and may be read after the marker.
  Changes changes(size_t mark, Value marker) const;

 private:
  struct State {
    Value value;
    uint32_t past_entry = 0;  // One more than its latest position in the log.
  };

  struct Entry {
    PlaceId place;
    State before;
  };

  struct Region {
    size_t first_entry;
    Value old_opener;
  };

  bool needs_entry(PlaceId place, const State& state) const;
  Value member(Value whole, size_t index, Origin origin);
  Flags flags_of(PlaceId place) const;
  void tell_debugger(PlaceId id, Type type);
  void name_after(PlaceId place, Value value);

  const Locals& locals_;
  const Body& old_;
  Body& body_;
  Builder& builder_;
  Module& module_;
  KnownMemory& memory_;
  Table<PlaceId, State> states_;
  std::vector<Entry> log_;  // At most one for a place in each open region.
  std::vector<Region> regions_;
  std::map<PlaceId, std::vector<Binding>> bindings_;
};

}  // namespace satura
