// Structured buffers as arguments.
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> source : register(t1);
uint read(StructuredBuffer<uint> from, uint i) { return from[i]; }
void write(RWStructuredBuffer<uint> to, uint i, uint value) { to[i] = value; }

[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  write(results, 0, read(source, id.x & 7));
  write(results, 1, read(source, 2));
}
