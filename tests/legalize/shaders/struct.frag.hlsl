// Resources in a local struct.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
struct Pair { Texture2D image; SamplerState filter; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Pair pair;
  pair.image = second;
  pair.filter = linear_filter;
  return pair.image.Sample(pair.filter, uv);
}
