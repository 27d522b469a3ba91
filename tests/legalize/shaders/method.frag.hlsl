// A method of a struct that holds resources.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
struct Material {
  Texture2D albedo;
  float4 shade(float2 uv) { return albedo.Sample(linear_filter, uv); }
};

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Material material;
  material.albedo = second;
  return material.shade(uv);
}
