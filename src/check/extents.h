// How far a run went into each buffer whose size the module does not state.
//
// Such a buffer may be just as long as the original needs. So a run that goes further has left its bounds.
#pragma once

#include <set>

#include "check/address.h"

namespace satura::check {

class Extents {
 public:
  bool covers(Address address) const {
    const auto last = lasts_.lower_bound(address);
    return last != lasts_.end() && follows(*last, address);
  }

  void extend_to(Address address) {
    if (covers(address)) return;
    const auto added = lasts_.insert(address).first;
    if (added != lasts_.begin() && follows(address, *std::prev(added))) lasts_.erase(std::prev(added));
  }

  // The last address in each object.
  auto begin() const { return lasts_.begin(); }
  auto end() const { return lasts_.end(); }

 private:
  std::set<Address> lasts_;
};

}  // namespace satura::check
