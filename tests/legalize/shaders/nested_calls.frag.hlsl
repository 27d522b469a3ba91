// A resource passed through three calls.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
float4 inner(Texture2D image, float2 uv) { return image.SampleLevel(linear_filter, uv, 1); }
float4 middle(Texture2D image, float2 uv) { return inner(image, uv) - inner(image, uv.yx); }
float4 outer(Texture2D image, float2 uv) { return middle(image, uv) - middle(second, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  return outer(first, uv);
}
