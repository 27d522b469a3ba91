// Asked to, it drops the members of a block that nothing uses. The rest keep their offsets, and a struct that is
// copied whole keeps all of its own.
// flags: --eliminate-dead-members
// run: none simplify saturate size
// check-not: "before"
// check-not: "after"
// check: OpMemberName %Settings 0 "used"
// check: OpMemberName %Whole 1 "b"
// check: OpMemberDecorate %Settings 0 Offset 16
#version 450
struct Whole { vec4 a, b; };
layout(binding = 0) uniform Settings { vec4 before; vec4 used; vec4 after; };
layout(binding = 1) buffer Data { Whole from, to; };
layout(location = 0) out vec4 color;

void main() {
  color = used;
  to = from;
}
