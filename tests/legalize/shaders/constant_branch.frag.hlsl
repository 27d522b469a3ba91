// A branch on an argument that is constant in each call.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
float4 read(bool is_first, float2 uv) {
  Texture2D image;
  if (is_first) image = first; else image = second;
  return image.Sample(linear_filter, uv);
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return read(true, uv) - read(false, uv);
}
