// Gives the code of one inlined call origins that say where the call was, so that a debugger still shows a
// stack.
#pragma once

#include <map>

#include "ir/module.h"

namespace satura {

class InlinedOrigins {
 public:
  InlinedOrigins(Module& module, Origin call);

  Origin operator()(Origin origin) { return site_ && origin ? move(origin) : origin; }

 private:
  Origin move(Origin origin);
  Form move(Form scope);
  Global extend(Global inlined_at);

  Module* module_;
  Global site_;  // The call's DebugInlinedAt. None without debug information.
  std::map<Origin, Origin> origins_;
  std::map<Global, Global> chains_;
};

}  // namespace satura
