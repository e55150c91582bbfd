in vec4 tint;

uniform float dot_size;

out vec4 result;

void main()
{
    float inside = dot_size * (0.5 - distance(gl_PointCoord, vec2(0.5))); // pixels from the rim
    if (inside <= 0.0) {
        discard;
    }
    vec3 rimmed = mix(0.35 * tint.rgb, tint.rgb, clamp(inside - 0.13 * dot_size, 0.0, 1.0));
    result = vec4(rimmed, tint.a * min(inside, 1.0));
}
