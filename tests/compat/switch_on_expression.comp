// Without its local, the switch would be on an OpSpecConstantOp.
#version 450
layout(constant_id = 0) const int kMode = 1;
layout(binding = 0) buffer Data { int cells[]; };

void main() {
  int mode = kMode & 3;
  switch (mode) {
    case 0: cells[0] = 1; break;
    case 1: cells[2] += 3; break;
    case 2: cells[4] *= 5; break;
  }
}
