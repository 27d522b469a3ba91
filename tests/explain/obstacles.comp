#version 460
layout(binding = 0) buffer Data { uint i, j; float x, y, scale, values[]; };
shared float given, kept_apart;
void main() {
  values[0] = x * 1.0 + y * 2.0 * scale * 3.0;
  precise float kept = given * 2.0 * 3.0; kept_apart = kept;
  values[i] = kept_apart;
  values[j] = 1.0;
  values[1] = values[i] + fract(sin(x * 12.9 + y * 78.2) * 43758.5);
  i = j / 8 + uint(length(vec2(x, y)) < 0.3);
}
