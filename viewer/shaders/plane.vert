// A square about the point of a plane that is nearest to the scene. It needs no vertex buffer.
uniform vec3 point;
uniform vec3 normal;
uniform vec3 across;
uniform float extent; // half a side

out vec3 position;
out vec2 coord; // m, along the plane from its own point
out vec2 from_middle; // -1 to 1

void main()
{
    mat2x3 axes = mat2x3(across, cross(normal, across));
    from_middle = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    coord = (middle - point) * axes + extent * from_middle;
    position = point + axes * coord;
    gl_Position = to_clip * vec4(position, 1.0);
}
