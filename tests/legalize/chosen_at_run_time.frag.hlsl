// No optimizer can tell which image this is.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image = first;
  if (uv.x > 0.5) image = second;
  return image.Sample(linear_filter, uv);
}
