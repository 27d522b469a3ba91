// An image that comes back through an argument.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
void choose(out Texture2D image) { image = second; }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Texture2D image;
  choose(image);
  return image.Sample(linear_filter, uv);
}
