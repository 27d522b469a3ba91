// An element of an array of descriptors, by a uniform index.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
Texture2D layers[4] : register(t4);
cbuffer Settings : register(b3) { uint layer; };
float4 read(Texture2D image, float2 uv) { return image.Sample(linear_filter, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return read(layers[layer & 3], uv);
}
