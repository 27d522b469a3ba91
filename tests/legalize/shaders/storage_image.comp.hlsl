// A storage image in a local and as an argument.
RWStructuredBuffer<uint> results : register(u0);
StructuredBuffer<uint> source : register(t1);
RWTexture2D<float4> target : register(u2);
void write(RWTexture2D<float4> to, uint2 at) { to[at] = float4(at, 0, 1); }

[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {
  RWTexture2D<float4> image = target;
  write(image, id.xy);
}
