// An input with `Sample` anywhere in its type turns on sample shading, so it stays. Another unused input goes.
// target: vulkan1.2
// run: simplify saturate size
// check: OpMemberDecorate %Corner 0 Sample
// check-not: %plain
#version 460
layout(location = 0) in Corner { sample vec4 tint; } corners[2];
layout(location = 2) in Plain { vec4 tint; } plain[2];
layout(location = 0) out vec4 colour;

void main() { colour = vec4(fract(gl_FragCoord.xy), 0, 1) + 0.0 * (corners[0].tint + plain[0].tint); }
