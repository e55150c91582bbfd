// One rectangle for each instance, in pixels from the top left. See draw/canvas.c.
layout(location = 0) in vec4 corners;
layout(location = 1) in vec4 glyph_corners;
layout(location = 2) in vec4 own_color;
layout(location = 3) in float own_rounding;

uniform vec2 size;

out vec2 uv;
out vec2 from_center;
flat out vec2 half_size;
flat out vec4 color;
flat out float rounding;

void main()
{
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    uv = mix(glyph_corners.xy, glyph_corners.zw, corner);
    half_size = 0.5 * (corners.zw - corners.xy);
    from_center = (2.0 * corner - 1.0) * half_size;
    color = own_color;
    rounding = own_rounding;
    vec2 coord = mix(corners.xy, corners.zw, corner) / size;
    gl_Position = vec4(2.0 * coord.x - 1.0, 1.0 - 2.0 * coord.y, 0.0, 1.0);
}
