// What feeds Position stays as written, whatever else uses it. The same product in a varying is regrouped.
// run: simplify saturate size
// check-count: 1 OpFMul ... %float_3
// check-count: 1 OpFMul ... %float_5
// check-count: 1 OpFMul ... %float_15
#version 450
layout(location = 0) in vec4 v;
layout(location = 0) out float shared_with_position;
layout(location = 1) out float alone;

void main() {
  float z = (v.z * 3.0) * 5.0;
  gl_Position = vec4(v.xy, z, 1.0);
  shared_with_position = z;
  alone = (v.w * 3.0) * 5.0;
}
