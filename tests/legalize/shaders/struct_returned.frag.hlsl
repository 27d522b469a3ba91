// A struct of resources as a result.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
struct Pair { Texture2D image; SamplerState filter; };
Pair make(Texture2D image) { Pair pair; pair.image = image; pair.filter = linear_filter; return pair; }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Pair pair = make(second);
  return pair.image.Sample(pair.filter, uv);
}
