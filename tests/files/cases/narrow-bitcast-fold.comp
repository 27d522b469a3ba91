// Folded 8- and 16-bit constants keep their width: a negative lane must not spill its sign into the
// next lane, unsigned literals are zero-extended, and arithmetic wraps at the narrow width.
// src = {0} must give dst = {0x0005fffd, 0x7f0280ff, 65533, 0xffff8001, 4, 0xffffffe0}.
// target: vulkan1.1
#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(local_size_x = 1) in;
layout(std430, binding = 0) buffer Data { uint src[1]; uint dst[6]; };

void main() {
    i16vec2 halves = i16vec2(-3, 5);
    i8vec4 bytes = i8vec4(-1, -128, 2, 127);
    int16_t top = int16_t(32767);
    uint8_t nearlyFull = uint8_t(250);
    dst[0] = uint(pack32(halves)) ^ src[0];
    dst[1] = uint(pack32(bytes)) ^ src[0];
    dst[2] = uint(uint16_t(halves.x)) ^ src[0];
    dst[3] = uint(int(top + int16_t(2))) ^ src[0];
    dst[4] = uint(nearlyFull + uint8_t(10)) ^ src[0];
    dst[5] = uint(int(bytes.y >> 2)) ^ src[0];
}
