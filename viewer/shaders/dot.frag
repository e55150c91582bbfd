in vec4 tint;

uniform float dot_size;

out vec4 result;

void main()
{
    float inside = dot_size * (0.5 - distance(gl_PointCoord, vec2(0.5))); // pixels from the rim
    result = vec4(tint.rgb, tint.a * clamp(inside + 0.25, 0.0, 1.0));
}
