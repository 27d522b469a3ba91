// An image and a sampler in locals.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = first;
  SamplerState filter = linear_filter;
  return image.Sample(filter, uv);
}
