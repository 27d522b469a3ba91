#version 460
// Each line gives the search something to find.
layout(binding = 0) uniform Scene { mat4 view, model; vec4 tint; vec3 light; float a, b, c; int count, stride; };
layout(location = 0) in vec4 v;
layout(location = 1) in vec3 n;
layout(location = 2) flat in ivec2 cell;
layout(location = 0) out vec4 results[8];

void main() {
  results[0] = view * model * v;
  results[1] = v * a * b * c;
  results[2] = (tint * 0.5 + 0.5) * 0.6 + 0.2;
  results[3] = vec4(length(n) < 0.3, dot(normalize(light), v.xyz), v.x / a / b, exp(v.y) * exp(v.z));
  results[4] = mix(v, tint, 0.25) * 4.0 - tint;
  results[5] = vec4(a * v.w * v.w * v.w + b * v.w * v.w + c * v.w, smoothstep(5.0, 7.0, n.x),
                    (1.0 - step(n.y, 0.84)) * b, pow(n.z, 4.0));
  results[6] = vec4(log(a) * 3.0 + 1.0, cell.x * stride + cell.y * stride, radians(b) * 2.0, 1.0 / sqrt(c));
  vec4 sum = vec4(0);
  for (int i = 0; i < count; ++i) sum += sin(sum) * a * tint * c;
  results[7] = sum;
}
