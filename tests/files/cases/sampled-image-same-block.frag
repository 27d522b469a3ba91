// OpSampledImage must be in the block that consumes it and never feed OpPhi or OpSelect. Value
// numbering, loop hoisting, merging the two arms, or splitting a block to inline pickLevel must
// not break that: the output must validate and draw the same picture.
// target: vulkan1.1
#version 450
layout(binding = 0) uniform texture2D day;
layout(binding = 1) uniform texture2D night;
layout(binding = 2) uniform sampler filtering;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

float pickLevel(float brightness) {
    if (brightness > 0.5) return 0.0;
    return 1.0;
}

void main() {
    vec4 sum = textureLod(sampler2D(day, filtering), uv, 0.0);
    for (int i = 1; i < 4; ++i)
        sum += textureLod(sampler2D(day, filtering), uv * float(i), pickLevel(sum.r));
    if (uv.x < 0.5) sum *= textureLod(sampler2D(day, filtering), uv.yx, 0.0);
    else sum *= textureLod(sampler2D(night, filtering), uv.yx, 0.0);
    color = sum;
}
