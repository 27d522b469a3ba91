// wgpu takes no variable index into a row-major matrix, so its copy stays. That of the other matrix goes.
// target: vulkan1.1
// run: simplify saturate size
// check-count: 1 OpVariable ... Function
// check: %by_rows = OpVariable
#version 450
layout(binding = 0) uniform Data {
  layout(row_major) mat4 rows;
  mat4 columns;
  int i;
};
layout(location = 0) out vec4 result;

void main() {
  mat4 by_rows = rows, by_columns = columns;
  result = by_rows[i] + by_columns[i];
}
