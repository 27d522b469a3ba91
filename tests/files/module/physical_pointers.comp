// A linked list: its pointer type is declared ahead, and every access keeps its alignment.
// run: none simplify saturate
// check: OpTypeForwardPointer
// check: OpConvertUToPtr
// check: OpLoad ... Aligned 8
// check: OpStore ... Aligned
#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(local_size_x = 1) in;
layout(buffer_reference) buffer Node;
layout(buffer_reference, buffer_reference_align = 8) buffer Node { Node next; int value; };
layout(push_constant) uniform List { uint64_t head; };

void main() {
  Node node = Node(head);
  for (int i = 0; i < 3 && uint64_t(node.next) != 0ul; ++i) node = node.next;
  node.value += 1;
}
