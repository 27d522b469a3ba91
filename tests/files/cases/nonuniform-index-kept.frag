// NonUniform must survive inlining, copy propagation and value numbering. In the output, the sampled
// image given to each sample and the pointer given to the buffer load still carry NonUniform.
// target: vulkan1.1
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D layers[4];
layout(std430, binding = 1) readonly buffer Tint { vec4 tint; } tints[4];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

vec4 fetchLayer(uint slot, vec2 at) { return textureLod(layers[nonuniformEXT(slot)], at, 0.0); }

void main() {
    uint slot = uint(gl_FragCoord.x) & 3u;
    vec4 sum = fetchLayer(slot, uv) + fetchLayer(slot + 0u, uv.yx);
    color = sum * tints[nonuniformEXT(slot * 1u)].tint + float(slot);
}
