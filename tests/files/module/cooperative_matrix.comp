// Types and instructions that the IR does not model are carried, while the code around them is optimized.
// needs: 2025
// run: none simplify saturate
// check: OpCooperativeMatrixLoadKHR
// check: OpCooperativeMatrixMulAddKHR
// check: OpCooperativeMatrixStoreKHR
// run: simplify saturate
// check-not: OpISub
#version 450
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint start; float values[]; };

void main() {
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseA> a;
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB> b = coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseB>(2.0);
  coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> sum;
  uint stride = 20u;
  coopMatLoad(a, values, start, stride - 4u, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(sum, values, 0u, 16u, gl_CooperativeMatrixLayoutRowMajor);
  sum = coopMatMulAdd(a, b, sum) * 0.5;
  sum[0] += 1.0;
  coopMatStore(sum, values, 0u, 16u, gl_CooperativeMatrixLayoutRowMajor);
}
