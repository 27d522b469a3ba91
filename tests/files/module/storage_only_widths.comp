// Without Int8, Int16 and Float16 such values may only be loaded, stored and converted.
// run: none simplify saturate
// check-not: OpCapability Int8
// check-not: OpCapability Int16
// check-not: OpCapability Float16
#version 450
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(binding = 0) buffer Data { float16_t halves[2]; int16_t shorts[2]; uint8_t bytes[2]; int key; };

void main() {
  float one = 1.0;
  halves[0] = float16_t(one);
  if (key > 0) {
    shorts[0] = shorts[1];
  } else {
    shorts[0] = int16_t(key);
  }
  bytes[0] = uint8_t(uint(bytes[1]) + uint(int(shorts[0])));
}
