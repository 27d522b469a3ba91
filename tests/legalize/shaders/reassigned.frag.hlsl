// A local that holds two images in turn.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = first;
  float4 color = image.Sample(linear_filter, uv);
  image = second;
  return color - image.Sample(linear_filter, uv);
}
