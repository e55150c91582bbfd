in vec3 position;
in vec2 coord;
in vec2 from_middle;

uniform vec3 normal;
uniform vec3 color;
uniform float spacing; // m between lines

out vec4 result;

// Lines a pixel wide, which fade before they crowd.
float lines(vec2 cells)
{
    vec2 width = fwidth(cells);
    vec2 on_line = 1.0 - min(abs(fract(cells + 0.5) - 0.5) / width, 1.0);
    on_line *= 1.0 - smoothstep(0.02, 0.2, width);
    return max(on_line.x, on_line.y);
}

void main()
{
    float ruled = 0.06 * lines(coord / spacing) + 0.08 * lines(coord / (10.0 * spacing));
    vec3 lit = decode_srgb(color) * (1.0 - ruled) * light_at(position, normal, 0.55, 1.0).diffuse;
    result = vec4(tone_map(lit), 1.0 - smoothstep(0.15, 1.0, length(from_middle)));
}
