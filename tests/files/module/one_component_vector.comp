// Under LongVectorEXT a vector may have one component (SPV_EXT_long_vector, OpTypeVector). The module is valid, so it
// must be optimized or come back unchanged, not be refused as wrong.
// target: vulkan1.3
// needs: 2026
// unchanged: a vector of one component
#version 460
#extension GL_EXT_long_vector : require
layout(binding = 0) buffer B { vector<float, 1> v; float r; };
void main() { r = (v + v)[0]; }
