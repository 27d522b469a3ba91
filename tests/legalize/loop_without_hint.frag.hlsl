// The loop does not ask to be unrolled, but nothing else makes it legal.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D images[2];
  images[0] = second;
  images[1] = first;
  float4 color = 0;
  for (int i = 0; i < 6; ++i) color = sin(images[i % 2].Sample(linear_filter, color.xy + uv)) * color + 1;
  return color;
}
