// SPIR-V 1.5 has the Vulkan memory model, whose memory operands must stay.
// target: spv1.5
// run: none simplify saturate
// check: OpMemoryModel Logical Vulkan
// check: OpLoad ... MakePointerVisible
// check: OpStore ... MakePointerAvailable
#version 450
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 1) in;
layout(binding = 0) workgroupcoherent buffer Data { uint from, to; };
void main() { to = from + 1u; }
