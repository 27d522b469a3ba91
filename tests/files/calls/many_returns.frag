// A function that stays, and has many early returns, gets one at -O. Returns in a loop would need a flag anyway.
// run: saturate
// check-count: 5 OpReturnValue
// run: simplify size
// check-count: 8 OpReturnValue
#version 450
layout(binding = 0) uniform sampler2D image;
layout(location = 0) in vec4 at;
layout(location = 0) out vec4 colour;

#define TAP(p) textureLod(image, p, 0.0)
#define BLUR(p) (TAP(TAP(p).xy) + TAP(TAP(p.yx).zw) + TAP(TAP(p + 1.0).yz))
vec4 ladder(vec2 p) {
  if (TAP(p).x > 0.0) { if (BLUR(p).x > 1.0) return TAP(p * 2.0); }
  if (TAP(p).y > 0.0) { if (BLUR(p).y > 2.0) return TAP(p * 3.0); }
  if (TAP(p).z > 0.0) { if (BLUR(p).z > 3.0) return TAP(p * 4.0); }
  return BLUR(p);
}
vec4 search(vec2 p) {
  for (int i = 0; i < int(at.x) % 3; ++i, p += 0.5) {
    if (TAP(p).x > 0.0) { if (BLUR(p).x > 1.0) return TAP(p * 2.0); }
    if (TAP(p).y > 0.0) { if (BLUR(p).y > 2.0) return TAP(p * 3.0); }
    if (TAP(p).z > 0.0) { if (BLUR(p).z > 3.0) return TAP(p * 4.0); }
  }
  return BLUR(p);
}

void main() {
  colour = ladder(at.xy) + ladder(at.zw) + ladder(at.yz) + ladder(at.wx) + ladder(at.xx) + ladder(at.yy) +
           search(at.xy) + search(at.zw) + search(at.yz) + search(at.wx) + search(at.xx) + search(at.yy);
}
