// A function that may discard is called from a loop's continue expression. Inlining it there as it
// stands is invalid: the output must validate. Pixels with x % 8 < 3 are discarded, the others get
// color = (0.75, 0, 0, 1).
// target: vulkan1.1
#version 450
layout(location = 0) out vec4 color;

int advance(int step, int column) {
    if (step == column) discard;
    return step + 1;
}

void main() {
    int column = int(gl_FragCoord.x) & 7;
    float red = 0.0;
    for (int step = 0; step < 3; step = advance(step, column)) red += 0.25;
    color = vec4(red, 0.0, 0.0, 1.0);
}
