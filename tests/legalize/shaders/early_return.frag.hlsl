// A callee with resources that returns early.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
float4 read(Texture2D image, float2 uv) {
  if (uv.x < 0) return 0;
  return image.SampleLevel(linear_filter, uv, 0);
}

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return read(first, uv) - read(second, uv.yx);
}
