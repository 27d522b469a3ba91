// A struct of resources as an argument.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
struct Pair { Texture2D image; SamplerState filter; };
float4 read(Pair pair, float2 uv) { return pair.image.Sample(pair.filter, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Pair pair = {first, linear_filter};
  return read(pair, uv);
}
