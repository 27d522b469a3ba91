// Resources as arguments.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
float4 read(Texture2D image, SamplerState filter, float2 uv) { return image.Sample(filter, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return read(first, linear_filter, uv) - read(second, linear_filter, uv.yx);
}
