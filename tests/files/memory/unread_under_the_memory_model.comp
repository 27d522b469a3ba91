// A store that is only made available goes with a variable that nothing reads. An atomic one stays.
// run: simplify saturate size
// check-not: %unread = OpVariable
// check: %watched = OpVariable
// check: %read = OpVariable
// check-count: 2 OpStore
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint x, y; };
shared uint unread[2];
shared uint watched;
shared uint read;

uint maybe(bool is_wanted) { return is_wanted ? unread[1] : 3u; }
void main() {
  unread[gl_LocalInvocationIndex & 1u] = x;
  atomicStore(watched, x, gl_ScopeWorkgroup, 0, 0);
  read = x;
  barrier();
  y = read + maybe(false);
}
