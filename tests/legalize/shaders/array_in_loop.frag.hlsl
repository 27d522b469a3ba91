// A local array of images, indexed by an unrolled loop.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D images[2];
  images[0] = second;
  images[1] = first;
  float4 color = 0;
  [unroll] for (int i = 0; i < 2; ++i) color = images[i].Sample(linear_filter, uv) - color;
  return color;
}
