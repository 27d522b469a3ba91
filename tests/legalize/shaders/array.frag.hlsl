// A local array of images, at constant indices.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D images[2];
  images[0] = second;
  images[1] = first;
  return images[0].Sample(linear_filter, uv) - images[1].Sample(linear_filter, uv);
}
