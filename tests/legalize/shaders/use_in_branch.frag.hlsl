// A local that is set once and used in other blocks.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = first;
  float4 color = 0;
  if (uv.x > 0.5) color = image.SampleLevel(linear_filter, uv, 0);
  for (int i = 0; i < 9 && color.x < uv.y; ++i) color = image.SampleLevel(linear_filter, color.xy, 0);
  return color;
}
