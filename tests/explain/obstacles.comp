#version 460
layout(binding = 0) buffer Data { uint i, j; float x, y, scale, values[]; };

void main() {
  values[0] = x * 1.0 + y * 2.0 * scale * 3.0;
  precise float kept = x * 2.0 * 3.0;
  values[i] = kept;
  values[j] = 1.0;
  values[1] = values[i] + fract(sin(x * 12.9 + y * 78.2) * 43758.5);
  i = j / 8 + uint(length(vec2(x, y)) < 3.0);
}
