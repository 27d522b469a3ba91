// An image in a static variable, set by one function and read by another.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
static Texture2D current;
void set() { current = second; }
float4 read(float2 uv) { return current.Sample(linear_filter, uv); }

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  set();
  return read(uv) - read(uv.yx);
}
