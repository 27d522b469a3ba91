// A NonPrivateTexel fetch obeys the ordering between invocations, so the one before the barrier cannot stand for the
// one after it.
// target: vulkan1.2
// run: simplify saturate size
// check: OpImageFetch
// check: OpControlBarrier
// check: OpImageFetch
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(binding = 0) nonprivate uniform usamplerBuffer u;
layout(binding = 1) buffer B { uint d[]; };
void main() {
  d[0] = texelFetch(u, 0).x;
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsImage,
                 gl_SemanticsAcquireRelease | gl_SemanticsMakeVisible | gl_SemanticsMakeAvailable);
  d[1] = texelFetch(u, 0).x;
}
