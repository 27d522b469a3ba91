// Resources beside plain data, two structs deep.
Texture2D first : register(t0);
Texture2D second : register(t1);
SamplerState linear_filter : register(s2);
struct Pair { Texture2D image; SamplerState filter; };
struct Layer { Pair pair; float2 offset; };

float4 main(float2 uv : TEXCOORD0) : SV_Target {
  Layer layer;
  layer.pair.image = first;
  layer.pair.filter = linear_filter;
  layer.offset = uv.yx;
  if (uv.x > 0.5) layer.offset = uv;
  Layer copy = layer;
  Pair pair = copy.pair;
  return pair.image.Sample(pair.filter, copy.offset);
}
