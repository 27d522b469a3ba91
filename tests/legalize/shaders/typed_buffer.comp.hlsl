// A typed buffer in a struct.
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> source : register(t1);
Buffer<uint> texels : register(t2);
struct Table { Buffer<uint> cells; uint start; };

[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  Table table;
  table.cells = texels;
  table.start = id.x;
  results[0] = table.cells[table.start];
}
