// A comparison sampler as an argument.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
SamplerComparisonState compare : register(s3);
float shadow(SamplerComparisonState filter, float2 uv) { return first.SampleCmpLevelZero(filter, uv, uv.x); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return shadow(compare, uv);
}
