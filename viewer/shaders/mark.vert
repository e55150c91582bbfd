// The ends of lines, and the middles of dots, on the cloth.
layout(location = 0) in uint vertex;

uniform vec4 color;
uniform float cell;     // m: a typical edge, or 0 for a mark that never fades
uniform float dot_size; // pixels

out vec4 tint;

void main()
{
    vec3 position = position_in(vertices, vertex);
    float pixel_here = pixel * distance(position, eye);
    // Lines a few pixels apart would cover the cloth, so they thin to a veil.
    float strength = cell > 0.0 ? clamp(pow(cell / pixel_here / 9.0, 2.0), 0.01, 1.0) : 1.0;
    tint = vec4(color.rgb, color.a * strength);
    // Towards the eye, to lie on top of the cloth that it marks.
    position += normalize(eye - position) * pixel_here * (dot_size > 0.0 ? 20.0 : 3.0);
    gl_Position = to_clip * vec4(position, 1.0);
    gl_PointSize = dot_size;
}
