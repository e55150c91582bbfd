// See stage/geometry/facets.h.
layout(location = 0) in vec3 own_position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec4 color_and_finish;

centroid out vec3 position;
centroid out vec3 normal;
out vec3 from_eye; // for derivatives, which a centroid spoils
flat out vec3 color;
flat out int finish;

void main()
{
    position = own_position;
    normal = own_normal;
    from_eye = position - eye;
    color = decode_srgb(color_and_finish.rgb);
    finish = int(color_and_finish.w);
    gl_Position = to_clip * vec4(position, 1.0);
}
