// Derivatives and implicit-LOD samples need the whole quad. Each is used in one divergent place only,
// yet must stay ahead of the discard and the branch: in the output, OpDPdx, OpFwidth and
// OpImageSampleImplicitLod are all in the entry block.
// target: vulkan1.1
// run: none simplify saturate
// check: OpDPdx
// check: OpFwidth
// check: OpImageSampleImplicitLod
// check: OpBranchConditional
// check: OpKill
#version 450
layout(binding = 0) uniform sampler2D pattern;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float slope = dFdx(uv.x * uv.y);
    float edge = fwidth(uv.y * uv.y);
    vec4 texel = texture(pattern, uv * 9.0);
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (((pixel.x | pixel.y) & 1) == 0) discard;
    if ((pixel.x & 1) == 1) color = texel + slope;
    else color = vec4(edge);
}
