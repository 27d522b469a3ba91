// Two triangles that cover most of the picture, each corner with its own w, and numbers that differ by vertex.
vec4 corner(int i) {
  const vec2 places[6] = {{-0.9, -0.9}, {0.8, -0.9}, {-0.9, 0.7}, {0.9, 0.9}, {-0.7, 0.9}, {0.9, -0.8}};
  return vec4(places[i % 6], 0.5, 1) * float(1 + i % 3);
}
vec4 numbers(int i, int salt) { return vec4((ivec4(3, 5, 7, 11) * (i * 5 + salt) + salt * salt) & 15) / 16; }
