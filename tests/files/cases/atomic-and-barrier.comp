// An atomic runs once per call even if its result is unused or an equal one precedes it, and shared
// memory is read again after a barrier. With one workgroup and src = {5}, total must grow by 16 and
// every dst[i] must be 5 * 100 + (5 + 28) = 533.
// target: vulkan1.1
// run: simplify saturate
// check-count: 3 OpControlBarrier
#version 450
layout(local_size_x = 8) in;
layout(std430, binding = 0) buffer Data { uint src[1]; uint total; uint dst[8]; };
shared uint tally;

uint take() { return atomicAdd(total, 1u); }

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint unused = take();
    unused = take() * 0u;
    if (lane == 0u) tally = src[0];
    barrier();
    uint before = tally;
    barrier();
    atomicAdd(tally, lane);
    barrier();
    dst[lane] = before * 100u + tally + unused;
}
