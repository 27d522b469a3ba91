// A function that returns an image.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
Texture2D chosen() { return second; }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = chosen();
  return image.Sample(linear_filter, uv);
}
