// A byte address buffer as an argument.
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> source : register(t1);
ByteAddressBuffer bytes : register(t2);
uint read(ByteAddressBuffer from, uint at) { return from.Load(at); }

[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  results[0] = read(bytes, 4) - read(bytes, 8);
}
